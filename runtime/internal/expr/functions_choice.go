package expr

var choiceFunctions = []Function{
	{Signature: "cond(condition, a, b[, unknown])", Summary: "a where the condition is true and b where it is false; where it is missing, unknown or else missing",
		Example: `cond(age >= 40, "older", "younger")`, check: conditional},
	{Signature: "coalesce(a, b, …)", Summary: "The first value that is not missing", Example: "coalesce(income, 0)", check: oneOf(Coalesce)},
	{Signature: "least(a, b, …)", Summary: "The smallest value in the row, passing over missing ones", Example: "least(hours, 40)", check: oneOf(Least)},
	{Signature: "greatest(a, b, …)", Summary: "The largest value in the row, passing over missing ones", Example: "greatest(hours, 20)", check: oneOf(Greatest)},
	{Signature: "inlist(x, a, …)", Summary: "Whether x equals one of the values", Example: `inlist(region, "north", "east")`, check: func(c *call) *Expr {
		var equal []*Expr
		for i := 1; i < len(c.args); i++ {
			equal = append(equal, c.relate(Equal, i))
		}
		return Any(equal...)
	}},
	{Signature: "inrange(x, low, high)", Summary: "Whether x lies from low to high, both included", Example: "inrange(age, 30, 49)", check: func(c *call) *Expr {
		return All(c.relate(GreaterOrEqual, 1), c.relate(LessOrEqual, 2))
	}},
}

// relate compares the first argument with one other, as the operator would. In one type for all
// the arguments, a single fraction would turn long whole numbers into DOUBLE and make unequal ones equal.
func (c *call) relate(op Op, i int) *Expr {
	x, other := c.args[0], c.args[i]
	if x.Domain() != other.Domain() {
		c.fail(i, mismatch(c.node.Args[0], x, c.node.Args[i], other))
		return Bool(false)
	}
	c.fail(i, checkSigns(x, other))
	aligned := Aligned(c.scope.Zone, x, other)
	return Relate(op, aligned[0], aligned[1])
}

func oneOf(op Op) func(*call) *Expr {
	return func(c *call) *Expr {
		values := c.unified(0)
		return Apply(op, values[0].Type, values...).as(values[0].declared, values[0].bounds)
	}
}

func conditional(c *call) *Expr {
	condition, values := c.arg(0, Logical), c.unified(1)
	t := values[0].Type
	values = append(values, Constant(t, nil))
	otherwise := Apply(If, t, condition.Missing(), values[2], values[1])
	return Apply(If, t, condition, values[0], otherwise).as(values[0].declared, values[0].bounds)
}
