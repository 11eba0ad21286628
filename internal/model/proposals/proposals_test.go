package proposals

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/internal/api"
)

func TestEachSettingSwitchesOnTheRowOfItsName(t *testing.T) {
	for field := range reflect.TypeFor[api.Proposals]().Fields() {
		var settings api.Proposals
		switch value := reflect.ValueOf(&settings).Elem().FieldByIndex(field.Index); value.Kind() {
		case reflect.String:
			value.SetString("on")
		case reflect.Bool:
			value.SetBool(true)
		default:
			value.Set(reflect.ValueOf(1).Convert(field.Type))
		}
		var on []string
		for _, proposal := range table {
			if proposal.value(&settings) != "" {
				on = append(on, strings.ToLower(proposal.key))
			}
		}
		assert.Equal(t, []string{strings.ToLower(field.Name)}, on)
	}
}
