package replication

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"hash"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// secret is the key of a package's digests, and is empty if it holds its inputs. Otherwise it is made of the
// inputs' bytes, so that nobody who lacks them can try guesses of a name or of a short variable.
type secret []byte

func (s secret) newHash() hash.Hash { return hmac.New(sha256.New, s) }

func (s secret) sum(text string) []byte {
	h := s.newHash()
	h.Write([]byte(text))
	return h.Sum(nil)
}

// veil hides a text that may be a value of the data, as the names of terms, and of variables after reshape, are.
func (s secret) veil(text string) string {
	if s == nil {
		return text
	}
	return "#" + hex.EncodeToString(s.sum("name " + text)[:12])
}

// veilType hides a type that lists names, as a struct does.
func (s secret) veilType(name string) string {
	if strings.Contains(name, "(") && !strings.HasPrefix(name, "DECIMAL") {
		return s.veil(name)
	}
	return name
}

func (s secret) veilLabels(labels map[string]string) map[string]string {
	if s == nil || len(labels) == 0 {
		return labels
	}
	// A map of texts always encodes, and does so in the order of its keys.
	all, _ := json.Marshal(labels)
	return map[string]string{"digest of the labels": s.veil(string(all))}
}

// veiled gives the results as a manifest has them.
func (r results) veiled(key secret) results {
	r.Data.Variables, r.Models = slices.Clone(r.Data.Variables), slices.Clone(r.Models)
	for i := range r.Data.Variables {
		v := &r.Data.Variables[i]
		v.Name, v.Type, v.Labels = key.veil(v.Name), key.veilType(v.Type), key.veilLabels(v.Labels)
	}
	for i := range r.Models {
		m := &r.Models[i]
		m.Outcome, m.Terms = key.veil(m.Outcome), slices.Clone(m.Terms)
		for j := range m.Terms {
			m.Terms[j].Name = key.veil(m.Terms[j].Name)
		}
	}
	return r
}

// digester takes in the values of one variable.
type digester struct {
	of          expr.Type
	all, others hash.Hash
	weights     *rand.ChaCha8
	sketch      sketch
	// bytes, marks and text are room that each batch uses again.
	bytes, marks, text []byte
}

func newDigester(key secret, column expr.Column) *digester {
	return &digester{of: column.Type, all: key.newHash(), others: key.newHash(), weights: rand.NewChaCha8([32]byte(key.sum("weights " + column.Name)))}
}

// The marks that start a value in a digest.
const (
	isMissing byte = iota
	isPresent
	isNaN
	isInfinite
	isNegativeInfinite
)

func (d *digester) add(values *plan.Vector, rows int) {
	d.bytes, d.marks = d.bytes[:0], d.marks[:0]
	for row := range rows {
		switch {
		case d.of.Floating():
			d.addFloat(values, row)
		case values.IsMissing(row):
			d.bytes = append(d.bytes, isMissing)
		default:
			d.text = values.AppendText(d.text[:0], row, d.of)
			d.bytes = append(binary.AppendUvarint(append(d.bytes, isPresent), uint64(len(d.text))), d.text...)
		}
	}
	d.all.Write(d.bytes)
	d.others.Write(d.marks)
}

func (d *digester) addFloat(values *plan.Vector, row int) {
	mark, x, draw := isPresent, 0.0, d.weights.Uint64()
	switch {
	case values.IsMissing(row):
		mark = isMissing
	case math.IsNaN(values.Floats[row]):
		mark = isNaN
	case math.IsInf(values.Floats[row], 1):
		mark = isInfinite
	case math.IsInf(values.Floats[row], -1):
		mark = isNegativeInfinite
	default:
		x = values.Floats[row]
	}
	// The draw gives the sign and the fraction, and the exponent is that of 1.
	const exponent = 0x7ff << 52
	weight := math.Float64frombits(draw&^exponent | math.Float64bits(1))
	d.sketch.Sum, d.sketch.norm = d.sketch.Sum+number(weight*x), math.Hypot(d.sketch.norm, x)
	d.bytes, d.marks = binary.LittleEndian.AppendUint64(append(d.bytes, mark), math.Float64bits(x)), append(d.marks, mark)
}

func (d *digester) finish() (digest string, of *sketch) {
	if d.of.Floating() {
		d.sketch.Others, of = hex.EncodeToString(d.others.Sum(nil)), &d.sketch
	}
	return hex.EncodeToString(d.all.Sum(nil)), of
}
