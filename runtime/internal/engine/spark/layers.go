package spark

import (
	"regexp"
	"strconv"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// layers gathers the parts that some expressions use more than once. Each becomes a column of a step beneath
// them, or else nesting would double the work at each level. No row-wise expression can fail, so none needs its guard.
type layers struct {
	*translation
	steps  [][]string
	nameOf map[string]string
	stepOf map[string]int
	// inline is for a join's condition, beneath which no step can stand.
	inline bool
	// statistic writes one, where the expressions may have any.
	statistic func(*expr.Expr) string
}

func (t *translation) layers() *layers {
	return &layers{translation: t, nameOf: map[string]string{}, stepOf: map[string]int{}}
}

var (
	// columnName finds fields and our own columns. Texts are written in hexadecimal capitals, so nothing in one matches.
	columnName = regexp.MustCompile(`\b[ch][0-9]+\b`)
	plainName  = regexp.MustCompile(`^[ch][0-9]+$`)
)

func (t *translation) newName() string {
	t.names++
	return "h" + strconv.Itoa(t.names)
}

// let gives a name for a value.
func (l *layers) let(sql string) string {
	const shortConstant = 80
	read := columnName.FindAllString(sql, -1)
	if l.inline || plainName.MatchString(sql) || read == nil && len(sql) <= shortConstant {
		return "(" + sql + ")"
	}
	if l.nameOf[sql] == "" {
		name, step := l.newName(), 0
		for _, earlier := range read {
			step = max(step, l.stepOf[earlier])
		}
		if step == len(l.steps) {
			l.steps = append(l.steps, nil)
		}
		l.nameOf[sql], l.stepOf[name], l.steps[step] = name, step+1, append(l.steps[step], l.defined(sql, name))
	}
	return l.nameOf[sql]
}

// over puts the steps on an input.
func (l *layers) over(input relation) relation {
	for _, step := range l.steps {
		input = extend(input, step...)
	}
	return input
}

// largestInlined bounds what Spark may inline. To push a filter down it writes each column's
// definition into the condition, which triples in size with every "replace x = x + 1 if x > 0".
const largestInlined = 300

// defined names a column. A large one is made to depend on its task, and Spark then neither copies it nor pushes a filter past it.
func (t *translation) defined(sql, name string) string {
	const lettersInUnit = 200
	size := 1 + len(sql)/lettersInUnit
	for _, read := range columnName.FindAllString(sql, -1) {
		size += max(1, t.inlinedSize[read])
	}
	if size > largestInlined {
		return named("IF(spark_partition_id() >= 0, "+sql+", NULL)", name)
	}
	t.inlinedSize[name] = size
	return named(sql, name)
}
