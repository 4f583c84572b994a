package markup

import (
	"fmt"
	"strings"
)

// symbols pairs the characters that a paper's labels often have, and pdfLaTeX lacks, with their names in mathematics.
const symbols = `≤\leq ≥\geq ≠\neq ≈\approx ∞\infty √\surd ∆\Delta ′' ⁺^+ ⁻^- ⁴^4 ₀_0 ₁_1 ₂_2 ₃_3 ₄_4 ₅_5 ₆_6 ₇_7 ₈_8 ₉_9 ✓\surd
α\alpha β\beta γ\gamma δ\delta ε\varepsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda μ\mu ν\nu ξ\xi π\pi ρ\rho σ\sigma τ\tau
υ\upsilon φ\phi χ\chi ψ\psi ω\omega Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Φ\Phi Ψ\Psi Ω\Omega`

// symbolChoices teaches pdfLaTeX those that body uses, unless the document has. XeLaTeX never looks these names up.
func symbolChoices(body string) string {
	var lines strings.Builder
	for pair := range strings.FieldsSeq(symbols) {
		character := string([]rune(pair)[0])
		if strings.Contains(body, character) {
			fmt.Fprintf(&lines, "\\expandafter\\providecommand\\csname u8:\\detokenize{%s}\\endcsname{\\ensuremath{{}%s}}%%\n", character, pair[len(character):])
		}
	}
	return lines.String()
}
