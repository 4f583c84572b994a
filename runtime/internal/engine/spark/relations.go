package spark

import (
	"regexp"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// This file has the shapes of Spark's relations. Their expressions are SQL.

// relation is a node of Spark's plan.
type relation = object

func sqlExpression(sql string) object { return object{"expression_string": object{"expression": sql}} }

func sqlExpressions(items []string) []object {
	all := make([]object, len(items))
	for i, item := range items {
		all[i] = sqlExpression(item)
	}
	return all
}

func named[Name ~string](sql string, name Name) string { return sql + " AS " + string(name) }

func project(input relation, items ...string) relation {
	if len(items) == 0 {
		items = []string{"true AS present"}
	}
	return relation{"project": object{"input": input, "expressions": sqlExpressions(items)}}
}

// extend keeps the input's columns beside the new ones.
func extend(input relation, items ...string) relation {
	if len(items) == 0 {
		return input
	}
	return project(input, append([]string{"*"}, items...)...)
}

func where(input relation, condition string) relation {
	return relation{"filter": object{"input": input, "condition": sqlExpression(condition)}}
}

func limit(input relation, rows int64) relation {
	return relation{"limit": object{"input": input, "limit": rows}}
}

// sortKey has missing values last.
type sortKey struct {
	sql        string
	descending bool
}

func sorted(input relation, keys []sortKey) relation {
	if len(keys) == 0 {
		return input
	}
	order := make([]object, len(keys))
	for i, key := range keys {
		order[i] = object{"child": sqlExpression(key.sql), "direction": "SORT_DIRECTION_ASCENDING", "null_ordering": "SORT_NULLS_LAST"}
		if key.descending {
			order[i]["direction"] = "SORT_DIRECTION_DESCENDING"
		}
	}
	return relation{"sort": object{"input": input, "order": order, "is_global": true}}
}

// counted adds a column that counts the rows from 0, in the order of a sorted input. A window would send all rows through
// one task. This is the function by which pandas on Spark makes its index: it counts each partition, and then numbers them all at once.
func counted(input relation, name string) relation {
	sequence := object{"unresolved_function": object{"function_name": "distributed_sequence_id", "is_internal": true}}
	return relation{"project": object{"input": input, "expressions": []object{sqlExpression("*"), {"alias": object{"expr": sequence, "name": []string{name}}}}}}
}

func grouped(input relation, keys, statistics []string) relation {
	if len(statistics) == 0 {
		statistics = []string{"count(1) AS present"}
	}
	return relation{"aggregate": object{"input": input, "group_type": "GROUP_TYPE_GROUPBY",
		"grouping_expressions": sqlExpressions(keys), "aggregate_expressions": sqlExpressions(statistics)}}
}

func joined(left, right relation, kind, condition string) relation {
	return relation{"join": object{"left": left, "right": right, "join_type": "JOIN_TYPE_" + kind, "join_condition": sqlExpression(condition)}}
}

// broadcast marks a small side of a join, which each task then gets whole.
func broadcast(input relation) relation {
	return relation{"hint": object{"input": input, "name": "broadcast"}}
}

// stacked joins halves, since a chain would be as deep as it is long.
func stacked(parts []relation) relation {
	if len(parts) == 1 {
		return parts[0]
	}
	half := len(parts) / 2
	return relation{"set_op": object{"left_input": stacked(parts[:half]), "right_input": stacked(parts[half:]), "set_op_type": "SET_OP_TYPE_UNION", "is_all": true}}
}

func oneRow() relation { return relation{"sql": object{"query": "SELECT true AS present"}} }

func namedTable(name string) relation {
	return relation{"read": object{"named_table": object{"unparsed_identifier": name}}}
}

var patternMarks = regexp.MustCompile(`[\\{}\[\]*?]`)

// literally gives the pattern that matches just one path.
func literally(path string) string { return patternMarks.ReplaceAllString(path, `\$0`) }

// readFiles takes patterns. The schema may be "", for that of the files.
func readFiles(format, schema string, paths []string, options map[string]string) relation {
	all := object{"recursiveFileLookup": "true"}
	for name, value := range options {
		all[name] = value
	}
	source := object{"format": format, "paths": paths, "options": all}
	if schema != "" {
		source["schema"] = schema
	}
	return relation{"read": object{"data_source": source}}
}

// depthOf counts the steps from a relation to its furthest source.
func depthOf(r relation) (depth int) {
	for _, step := range r {
		fields, _ := step.(object)
		for _, name := range []string{"input", "left", "right", "left_input", "right_input"} {
			if input, has := fields[name].(relation); has {
				depth = max(depth, depthOf(input))
			}
		}
	}
	return depth + 1
}

// quotedName is only for the names that files and tables have. All others are fields.
func quotedName(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

func fieldNames(fields []expr.Field) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = string(field)
	}
	return names
}
