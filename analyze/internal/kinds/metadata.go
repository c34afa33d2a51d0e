package kinds

import (
	"fmt"
	"strconv"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// AnnotationLimit is how many bytes an object's annotations may take in all.
const AnnotationLimit = apivalidation.TotalAnnotationSizeLimitB

// AnnotationSize counts annotations as the server does.
func AnnotationSize(annotations tree.Value) int {
	size := 0
	for key, value := range tree.Map(annotations) {
		size += len(key) + len(tree.String(value))
	}
	return size
}

func checkMetadata(metadata *node, name format) {
	if name == nil {
		name = dnsSubdomain
	}
	if prefix := metadata.at("generateName"); prefix.set() {
		prefix.is(func(text string) string { return name(withoutFinalDash(text)) })
	} else {
		metadata.requires("name")
	}
	metadata.at("name").is(name)
	metadata.at("namespace").is(dnsLabel)
	checkLabelsAndAnnotations(metadata)
	finalizers := metadata.at("finalizers")
	finalizers.each(labelKey)
	finalizers.failIf(finalizers.holds("orphan") && finalizers.holds("foregroundDeletion"), "may not hold both orphan and foregroundDeletion")
	controlled := false
	for owner := range metadata.at("ownerReferences").items() {
		owner.requires("kind", "name", "uid")
		version := owner.at("apiVersion").required().is(func(text string) string {
			parsed, err := schema.ParseGroupVersion(text)
			return unless(err == nil && parsed.Version != "", apiVersionRule)
		})
		owner.at("kind").failIf(owner.at("kind").value == "Event" && strings.TrimPrefix(version.text(), "/") == "v1", "may not be Event, which cannot own anything")
		controller := owner.at("controller")
		controller.failIf(controlled && controller.bool(), "may be true for only one owner")
		controlled = controlled || controller.bool()
	}
}

const apiVersionRule = "must be an API version, such as v1 or apps/v1"

// dropRepeatedOwners removes each owner reference that is an exact copy of an earlier one, as the server does.
func dropRepeatedOwners(metadata manifest.Fields) {
	if owners := tree.List(metadata, "ownerReferences"); len(owners) > 1 {
		metadata["ownerReferences"] = lists.Map(lists.GroupBy(owners, tree.JSON), func(copies []tree.Value) tree.Value { return copies[0] })
	}
}

// checkClaimTemplateMetadata checks what a template hands on to the claims that are made from it.
func checkClaimTemplateMetadata(metadata *node) {
	checkLabelsAndAnnotations(metadata)
	for _, name := range metadata.keys() {
		if name != "labels" && name != "annotations" {
			metadata.at(name).forbid("in the template of a claim, which takes only labels and annotations")
		}
	}
}

// checkCoreFinalizers is the stricter rule of the kinds that share the core group's validation.
func checkCoreFinalizers(finalizers *node) {
	for finalizer := range finalizers.items() {
		if !strings.Contains(finalizer.text(), "/") {
			standard := finalizer.value == "kubernetes" || finalizer.value == "orphan" || finalizer.value == "foregroundDeletion"
			finalizer.failIf(!standard, "needs a domain, as in example.com/name")
		}
	}
}

func checkLabelsAndAnnotations(metadata *node) {
	checkLabels(metadata.at("labels"))
	annotations := metadata.at("annotations")
	for _, key := range annotations.keys() {
		annotations.at(key).keyIs(func(key string) string { return labelKey(strings.ToLower(key)) })
	}
	if size := AnnotationSize(annotations.value); size > AnnotationLimit {
		annotations.fail(fmt.Sprintf("may take at most %d bytes in all, and take %d", AnnotationLimit, size))
	}
}

// keyIs checks the key under which a map holds the value.
func (n *node) keyIs(valid format) *node {
	if problem := valid(n.step.Field); problem != "" {
		n.fail(problem)
	}
	return n
}

func checkLabels(labels *node) {
	for _, key := range labels.keys() {
		labels.at(key).keyIs(labelKey).is(labelValue)
	}
}

func checkSelector(selector *node) {
	checkLabels(selector.at("matchLabels"))
	for expression := range selector.at("matchExpressions").items() {
		expression.at("key").is(labelKey)
		expression.at("operator").oneOf("In", "NotIn", "Exists", "DoesNotExist")
		checkOperands(expression)
		expression.at("values").each(labelValue)
	}
}

// checkOperands checks that a selector's expression has as many values as its operator takes.
func checkOperands(expression *node) {
	operator, values := expression.at("operator"), expression.at("values")
	switch operator.text() {
	case "In", "NotIn":
		values.required()
	case "Exists", "DoesNotExist":
		values.forbid("with operator " + operator.text())
	case "Gt", "Lt":
		values.failIf(values.len() != 1, "must have exactly one item with operator "+operator.text())
	}
}

// checkCountOrPercent checks a value such as 2 or "25%", and returns its number.
func checkCountOrPercent(amount *node) int64 {
	text, isText := amount.value.(string)
	if !isText {
		amount.atLeast(0)
		return amount.int()
	}
	if len(validation.IsValidPercent(text)) > 0 {
		amount.fail("must be a number without quotes, or a percentage such as 25%")
		return 1
	}
	percent, _ := strconv.ParseInt(strings.TrimSuffix(text, "%"), 10, 64) //nolint:errcheck // Only digits are left, and too many give the largest number.
	return percent
}

// checkShare is checkCountOrPercent for a part of a whole.
func checkShare(amount *node) int64 {
	number := checkCountOrPercent(amount)
	amount.failIf(amount.text() != "" && number > 100, "must be at most 100%")
	return number
}

func checkPortNumber(port *node) { port.between(1, 65535) }

func checkPortNumberOrName(port *node) { checkPortNumber(port.is(portName)) }

func checkProtocol(protocol *node) { protocol.oneOf("TCP", "UDP", "SCTP") }
