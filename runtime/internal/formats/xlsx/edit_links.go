package xlsx

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/beevik/etree"
)

// link is a relationship to another part. Its kind is the last word of its type.
type link struct{ kind, target string }

// links gives the parts that a part leads to. The part "" is the archive itself.
func (e *editor) links(part string) (links []link, err error) {
	if !e.has(linksPart(part)) {
		return nil, nil
	}
	list, err := e.parse(linksPart(part))
	if err != nil {
		return nil, err
	}
	for _, item := range list.Root().ChildElements() {
		if item.SelectAttrValue("TargetMode", "") != "External" {
			links = append(links, link{kindOf(item), targetOf(part, item.SelectAttrValue("Target", ""))})
		}
	}
	return links, nil
}

func kindOf(relationship *etree.Element) string {
	return path.Base(relationship.SelectAttrValue("Type", ""))
}

// linked gives the roots of the parts of one kind that a part leads to.
func (e *editor) linked(part, kind string) (roots []*etree.Element, err error) {
	links, err := e.links(part)
	for _, l := range links {
		if l.kind == kind {
			document, err := e.parse(l.target)
			if err != nil {
				return nil, err
			}
			roots = append(roots, document.Root())
		}
	}
	return roots, err
}

// reach adds to found a part and all that it leads to, but does not go on from those that are there already.
func (e *editor) reach(part string, found map[string]bool) error {
	if found[strings.ToLower(part)] {
		return nil
	}
	found[strings.ToLower(part)] = true
	links, err := e.links(part)
	for _, l := range links {
		err = cmp.Or(err, e.reach(l.target, found))
	}
	return err
}

// removeDependents removes what only one part leads to, such as a sheet's charts and comments.
func (e *editor) removeDependents(part string) error {
	own, kept := map[string]bool{}, map[string]bool{strings.ToLower(part): true}
	if err := cmp.Or(e.reach(part, own), e.reach("", kept)); err != nil {
		return err
	}
	e.removed[strings.ToLower(linksPart(part))] = true
	maps.DeleteFunc(own, func(name string, _ bool) bool { return kept[name] })
	return e.remove(slices.Collect(maps.Keys(own))...)
}

func (e *editor) remove(parts ...string) error {
	types, err := e.edit(contentTypes)
	if err != nil {
		return err
	}
	for _, part := range parts {
		e.removed[strings.ToLower(part)], e.removed[strings.ToLower(linksPart(part))] = true, true
		forgetType(types, part)
	}
	return nil
}

func forgetType(types *etree.Element, part string) {
	removeChildren(types, func(entry *etree.Element) bool {
		return strings.EqualFold(entry.SelectAttrValue("PartName", ""), "/"+part)
	})
}

// add declares a new part of the workbook, under the first name that is free of those that a pattern with %d gives.
func (e *editor) add(kind, pattern string) (part, id string, err error) {
	types, typesErr := e.edit(contentTypes)
	list, err := e.edit(linksPart(e.main))
	if err := cmp.Or(typesErr, err); err != nil {
		return "", "", err
	}
	inFull := func(target string) string { return path.Join(path.Dir(e.main), target) }
	target := firstFree(pattern, func(target string) bool { return e.has(inFull(target)) || e.has(linksPart(inFull(target))) })
	id = firstFree("rId%d", func(id string) bool {
		return slices.ContainsFunc(list.ChildElements(), func(item *etree.Element) bool { return item.SelectAttrValue("Id", "") == id })
	})
	part = inFull(target)
	// Some programs leave the entries of parts that they have removed.
	forgetType(types, part)
	types.AddChild(element(types, "Override", "PartName", "/"+part, "ContentType", "application/vnd.openxmlformats-officedocument.spreadsheetml."+kind+"+xml"))
	list.AddChild(element(list, "Relationship", "Id", id, "Type", relationNamespace+"/"+kind, "Target", target))
	return part, id, nil
}

func firstFree(pattern string, taken func(string) bool) string {
	for n := 1; ; n++ {
		if name := fmt.Sprintf(pattern, n); !taken(name) {
			return name
		}
	}
}
