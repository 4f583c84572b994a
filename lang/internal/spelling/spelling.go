// Package spelling finds the word that was probably meant.
package spelling

import "strings"

// Nearest gives the known word that is fewest slips from the one typed, or "" if none is close.
func Nearest(typed string, known []string) string {
	const longestCompared = 100
	word := []rune(strings.ToLower(typed))
	best, bestDistance := "", min(len(word)/3+1, 3)
	if len(word) > longestCompared {
		return ""
	}
	for _, candidate := range known {
		other := []rune(strings.ToLower(candidate))
		if len(other) > len(word)+bestDistance {
			continue
		}
		if distance := editDistance(word, other); distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

// editDistance counts insertions, deletions, substitutions and swaps of neighbours.
func editDistance(a, b []rune) int {
	older, previous, current := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range previous {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		current[0] = i
		for j := 1; j <= len(b); j++ {
			substitution := previous[j-1]
			if a[i-1] != b[j-1] {
				substitution++
			}
			current[j] = min(previous[j]+1, current[j-1]+1, substitution)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				current[j] = min(current[j], older[j-2]+1)
			}
		}
		older, previous, current = previous, current, older
	}
	return previous[len(b)]
}
