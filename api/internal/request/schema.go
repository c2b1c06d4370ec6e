package request

import (
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"webagent/agent"
	"webagent/internal/text/optiontags"
)

const maxSeconds = 30 * 24 * 3600

// DescribeTypes teaches a registry the options' types whose JSON is not what their Go type suggests.
func DescribeTypes(registry huma.Registry) {
	registry.RegisterTypeAlias(reflect.TypeFor[agent.Duration](), reflect.TypeFor[durationSchema]())
	registry.RegisterTypeAlias(reflect.TypeFor[agent.Checks](), reflect.TypeFor[checksSchema]())
}

type (
	durationSchema int64
	checksSchema   []any
)

func (durationSchema) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{OneOf: []*huma.Schema{
		{Type: huma.TypeNumber, Description: "Seconds.", ExclusiveMinimum: new(0.0), Maximum: new(float64(maxSeconds))},
		{Type: huma.TypeString, Description: "Such as 30s, 5m or 1h30m.", Pattern: `^([0-9]{1,5}(\.[0-9]{1,9})?(ms|s|m|h)){1,4}$`},
	}}
}

func (checksSchema) Schema(huma.Registry) *huma.Schema {
	one := []*huma.Schema{{Type: huma.TypeString, MinLength: new(1)}, {Type: huma.TypeObject, AdditionalProperties: true}}
	return &huma.Schema{OneOf: append([]*huma.Schema{{Type: huma.TypeArray, MaxItems: new(100), Items: &huma.Schema{OneOf: one}}}, one...)}
}

// TransformSchema implements huma.SchemaTransformer.
func (Task) TransformSchema(_ huma.Registry, schema *huma.Schema) *huma.Schema {
	return withHelp(schema)
}

// TransformSchema leaves out the options that only a task has, so that a flow refuses them.
func (Flow) TransformSchema(_ huma.Registry, schema *huma.Schema) *huma.Schema {
	withHelp(schema)
	for _, option := range optiontags.Of(&agent.Options{}, "task", "checks", "assist") {
		delete(schema.Properties, option.Name)
	}
	return schema
}

func withHelp(schema *huma.Schema) *huma.Schema {
	for _, option := range optiontags.Of(&agent.Options{}) {
		schema.Properties[option.Name].Description = option.Help()
	}
	return schema
}
