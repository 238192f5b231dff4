package driver

import (
	"reflect"
	"strconv"
	"strings"
)

// LeetCode's Node is read and written as a table, by a description such as
// "random:copy:#val:>next:>random".

func described(node reflect.Value, part string) reflect.Value {
	return field(node, strings.ToUpper(part[1:2])+part[2:])
}

func (in *reader) table(into reflect.Value, kind string) {
	if into.Kind() != reflect.Pointer {
		in.misfit("a node", into)
	}
	in.given = make([]reflect.Value, in.count())
	for i := range in.given {
		in.given[i] = reflect.New(into.Type().Elem())
	}
	link := func(into reflect.Value) {
		if place := in.count(); place >= 0 {
			into.Set(in.given[place])
		}
	}
	parts := strings.Split(kind, ":")
	for _, node := range in.given {
		for _, part := range parts[2:] {
			switch value := described(node, part); part[0] {
			case '*':
				in.resize(value, in.count())
				for i := 0; i < value.Len(); i++ {
					link(value.Index(i))
				}
			case '>':
				link(value)
			default:
				in.setNumber(value, in.line())
			}
		}
	}
	if len(in.given) > 0 {
		into.Set(in.given[0])
	}
}

func putTable(out []byte, root reflect.Value, kind string, given []reflect.Value) []byte {
	if root.Kind() != reflect.Pointer {
		unexpected(root, "a node")
	}
	var nodes []reflect.Value
	places, parts := map[uintptr]int{0: -1}, strings.Split(kind, ":")
	placeOf := func(node reflect.Value) int {
		if _, isKnown := places[node.Pointer()]; !isKnown {
			places[node.Pointer()] = len(nodes)
			nodes = append(nodes, node)
		}
		return places[node.Pointer()]
	}
	number := func(value int) { out = strconv.AppendInt(append(out, ' '), int64(value), 10) }
	for i := 0; parts[1] == "copy" && i < len(given); i++ {
		placeOf(given[i])
	}
	out = append(out, "@"+parts[0]...)
	number(len(nodes))
	number(placeOf(root))
	for i := 0; i < len(nodes); i++ {
		for _, part := range parts[2:] {
			switch value := described(nodes[i], part); {
			case part[0] == '*':
				number(value.Len())
				for at := 0; at < value.Len(); at++ {
					number(placeOf(value.Index(at)))
				}
			case part[0] == '>':
				number(placeOf(value))
			case value.Kind() != reflect.Bool:
				out = put(append(out, ' '), value, "long")
			case value.Bool():
				number(1)
			default:
				number(0)
			}
		}
	}
	return out
}
