package parquet

import "encoding/json"

// sparkSchemaKey is where Spark keeps the columns' own metadata, which is the only place in a footer that it lets us write to.
const sparkSchemaKey = "org.apache.spark.sql.parquet.row.metadata"

// metadataOf gives a footer's entries, and under them those that stand in its columns' metadata.
func metadataOf(tree value) map[string]string {
	entries := map[string]string{}
	for _, entry := range tree.field(metadataOfFile).parts {
		entries[string(entry.field(keyOfEntry).data)] = string(entry.field(valueOfEntry).data)
	}
	var schema struct {
		Fields []struct{ Metadata map[string]any }
	}
	_ = json.Unmarshal([]byte(entries[sparkSchemaKey]), &schema) // what is damaged has no fields
	for _, field := range schema.Fields {
		for key, value := range field.Metadata {
			if text, isText := value.(string); isText && entries[key] == "" {
				entries[key] = text
			}
		}
	}
	return entries
}
