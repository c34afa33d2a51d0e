package kinds

import (
	"strings"

	"github.com/google/cel-go/cel"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func validatingPolicyRules() rules { return rules{anyFinalizer: true, check: checkValidatingPolicy} }

func mutatingPolicyRules() rules { return rules{anyFinalizer: true, check: checkMutatingPolicy} }

func validatingBindingRules() rules {
	return rules{anyFinalizer: true, check: func(binding *place) {
		checkPolicyBinding(binding.at("spec"))
		actions := binding.down("spec", "validationActions").required()
		actions.eachOneOf("Deny", "Warn", "Audit")
		actions.unique()
		actions.failIf(actions.holds("Deny") && actions.holds("Warn"), "may not hold both Deny and Warn")
	}}
}

func mutatingBindingRules() rules {
	return rules{anyFinalizer: true, check: func(binding *place) {
		checkPolicyBinding(binding.at("spec"))
		checkMutatedOperations(binding.down("spec", "matchResources"))
	}}
}

// checkPolicy checks what both kinds of policy have, and returns what their other expressions can refer to.
func checkPolicy(spec *place) scope {
	spec.at("failurePolicy").oneOf("Fail", "Ignore")
	if parameter := spec.at("paramKind"); parameter.set() {
		parameter.at("apiVersion").required().is(groupVersion)
		parameter.at("kind").required().is(func(kind string) string {
			return unless(letterFirstLabel(strings.ToLower(kind)) == "", "must be the name of a kind, such as ConfigMap")
		})
	}
	if constraints := spec.at("matchConstraints").required(); constraints.set() {
		constraints.requires("resourceRules")
		checkMatchResources(constraints)
	}
	// The server compiles match conditions before it knows of any variables.
	in := newScope(spec.has("paramKind"))
	checkMatchConditions(spec.at("matchConditions"), in)
	return in.withVariables(spec.at("variables"))
}

func groupVersion(text string) string {
	parsed, err := schema.ParseGroupVersion(text)
	valid := err == nil && (parsed.Group == "" || dnsSubdomain(parsed.Group) == "") && letterFirstLabel(parsed.Version) == ""
	return unless(valid, apiVersionRule)
}

func checkMatchResources(match *place) {
	match.at("matchPolicy").oneOf("Exact", "Equivalent")
	checkSelector(match.at("namespaceSelector"))
	checkSelector(match.at("objectSelector"))
	for _, list := range []string{"resourceRules", "excludeResourceRules"} {
		for rule := range match.at(list).items() {
			checkAdmissionRule(rule)
			rule.at("resourceNames").each(pathSegment)
			rule.at("resourceNames").distinct()
		}
	}
}

func checkValidatingPolicy(policy *place) {
	spec := policy.at("spec")
	in := checkPolicy(spec)
	validations, annotations := spec.at("validations"), spec.at("auditAnnotations")
	validations.failIf(!validations.set() && !annotations.set(), "is required, unless there are auditAnnotations", annotations)
	for validation := range validations.items() {
		checkValidation(validation, in)
	}
	annotations.atMostItems(20)
	annotations.unique("key")
	name := policy.down("metadata", "name")
	for annotation := range annotations.items() {
		key, value := annotation.at("key"), annotation.at("valueExpression")
		key.failIf(labelKey(name.text()+"/"+key.text()) != "", "must have 1 to 63 characters, and "+labelRule, name)
		value.is(func(text string) string { return atMost(5 << 10)(strings.TrimSpace(text)) })
		in.check(value, cel.StringType, cel.NullType)
	}
}

func checkValidation(validation *place, in scope) {
	in.check(validation.at("expression"), cel.BoolType)
	if validation.has("messageExpression") {
		in.declared.HasAuthorizer = false
		in.check(validation.at("messageExpression"), cel.StringType)
	}
	validation.at("message").is(func(message string) string {
		message = strings.TrimSpace(message)
		return unless(message != "" && !strings.ContainsAny(message, "\r\n"), "must be one line of text")
	})
	validation.at("reason").oneOf("Forbidden", "Invalid", "RequestEntityTooLarge")
}

func checkMutatingPolicy(policy *place) {
	spec := policy.at("spec")
	in := checkPolicy(spec)
	in.declared.HasPatchTypes = true
	checkMutatedOperations(spec.at("matchConstraints"))
	spec.at("reinvocationPolicy").required().oneOf("Never", "IfNeeded")
	for mutation := range spec.at("mutations").required().items() {
		switch mutation.union("patchType", map[string]string{"ApplyConfiguration": "applyConfiguration", "JSONPatch": "jsonPatch"}) {
		case "applyConfiguration":
			in.check(mutation.down("applyConfiguration", "expression"), cel.ObjectType("Object"))
		case "jsonPatch":
			in.check(mutation.down("jsonPatch", "expression"), cel.ListType(cel.ObjectType("JSONPatch")))
		}
	}
}

func checkMutatedOperations(match *place) {
	for rule := range match.at("resourceRules").items() {
		operations := rule.at("operations")
		operations.failIf(operations.holds("DELETE"), "may not hold DELETE, since a deletion has no object to change")
	}
}

func checkPolicyBinding(spec *place) {
	spec.at("policyName").required().is(dnsSubdomain)
	checkMatchResources(spec.at("matchResources"))
	if parameter := spec.at("paramRef"); parameter.set() {
		parameter.exactlyOne("name", "selector")
		parameter.at("name").is(pathSegment)
		checkSelector(parameter.at("selector"))
		parameter.at("parameterNotFoundAction").required().oneOf("Allow", "Deny")
	}
}
