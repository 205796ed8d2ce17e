//! The kinds of change, and the words for each.

use super::change::Bump;

pub struct Rule {
    pub kind: &'static str,
    /// The bump where nothing breaks.
    pub bump: Bump,
    /// Each `{}` stands for a fact, and `{in}` for the types that have the change.
    pub text: &'static str,
    /// What to do instead, where it breaks something.
    pub advice: &'static str,
}

macro_rules! rules {
    ($($name:ident $kind:literal $bump:ident $text:literal $advice:expr;)*) => {
        $(pub const $name: &Rule = &Rule {
            kind: $kind,
            bump: Bump::$bump,
            text: $text,
            advice: $advice,
        };)*
    };
}

const BESIDE: &str = "Keep it as it was, mark it `deprecated`, and add an optional property of \
    another name beside it.";
const NEW_HOOK: &str =
    "Keep the hook as it was, mark it `deprecated`, and add a new one beside it.";
const NEW_SCHEMA: &str = "Publish the new protocol as a second schema, with packages of its own.";
const PIN_NAME: &str = "Keep the old name with `x-name`.";
const PROPERTY_FOR_VARIANT: &str = "Leave the union as it was, and carry the new form in a new \
    optional property. A union with a tag can gain objects safely.";

rules! {
    ENVELOPE_CHANGED "envelope-changed" Minor "The envelope changed from {} to {}." NEW_SCHEMA;
    DISCRIMINATOR_CHANGED "discriminator-changed" Minor
        "The discriminator changed from {} to {}." NEW_SCHEMA;
    STATE_CHANGED "initial-state-changed" Minor "The initial state changed." "";

    HOOK_ADDED "hook-added" Minor "The hook {} is new." "";
    HOOK_REMOVED "hook-removed" Minor "The hook {} is gone."
        "Keep the hook, and mark it `deprecated`.";
    HOOK_RENAMED "wire-name-changed" Minor "The hook {} is now {} on the wire." NEW_HOOK;
    HOOK_DISPLACED "identifier-displaced" Minor "A clash of names renames the hook {} in code."
        "Give the new hook a name that reads differently.";
    ORIGIN_CHANGED "origin-changed" Minor "The origin of {} changed from {} to {}." NEW_HOOK;
    OUTPUT_ADDED "output-added" Minor "The hook {} now has an output." NEW_HOOK;
    OUTPUT_REMOVED "output-removed" Minor "The hook {} no longer has an output."
        "Keep the output, and mark its properties `deprecated`.";
    INPUT_CHANGED "type-changed" Minor "The input of {} changed from {} to {}." NEW_HOOK;
    OUTPUT_CHANGED "type-changed" Minor "The output of {} changed from {} to {}." NEW_HOOK;
    ON_ERROR_ADDED "on-error-changed" Minor "When {} fails, it now answers {}." "";
    ON_ERROR_CHANGED "on-error-changed" Minor "When {} fails, it now answers {} instead of {}." "";
    ON_ERROR_REMOVED "on-error-changed" Minor
        "When {} fails, it now answers with an error instead of {}, so it may fail open." "";
    TIMEOUT_ADDED "timeout-changed" Minor "A handler of {} now fails after {} ms." "";
    TIMEOUT_CHANGED "timeout-changed" Minor "A handler of {} now fails after {} ms instead of {} ms." "";
    TIMEOUT_ADDED_TO_GUARD "timeout-changed" Minor
        "A handler of {} now fails after {} ms, so a slow one answers with {}." "";
    TIMEOUT_OF_GUARD_CUT "timeout-changed" Minor
        "A handler of {} now fails after {} ms instead of {} ms, so a slow one answers with {}." "";
    TIMEOUT_REMOVED "timeout-changed" Minor
        "A handler of {} no longer fails after {} ms, so one that hangs may fail open." "";
    OUTPUTS_COMBINE "combine-changed" Minor "Several outputs of {} now combine as {} instead of {}." "";
    VALUES_COMBINE "combine-changed" Minor
        "Several handlers' values of {} in {in} now combine as {} instead of {}." "";

    TYPE_RENAMED "type-renamed" Minor "The type {} is now {}." PIN_NAME;
    TYPE_REPLACED "type-replaced" Minor "The type {} gives way to {}, and remains in use elsewhere."
        "Keep using the old type, and give it optional properties for what is new.";
    TYPE_DISPLACED "identifier-displaced" Minor "The type {} gets another name in code."
        "Keep its name with `x-name`, or rename the type that clashes with it.";

    OPTIONAL_ADDED "property-added" Minor "The optional property {} is new in {in}."
        "Give it a type that `additionalProperties` allowed.";
    REQUIRED_ADDED "required-property-added" Minor "The required property {} is new in {in}."
        "Make it optional.";
    PROPERTY_REMOVED "property-removed" Minor "The property {} is gone from {in}."
        "Keep it, and mark it `deprecated`. To rename it in code only, use `x-name`.";
    PROPERTY_RENAMED "property-renamed" Minor "The property {} of {in} is now {} in code, not {}."
        PIN_NAME;
    WIRE_RENAMED "wire-name-changed" Minor "The property {} of {in} is now {} on the wire." BESIDE;
    MEMBER_DISPLACED "identifier-displaced" Minor "A clash of names renames {} of {in} in code."
        "Give the newcomer a name that reads differently; a property can take an `x-name`.";
    NOW_REQUIRED "property-now-required" Minor "The property {} of {in} is now required."
        "Leave it optional, and say in its description when it is sent.";
    NOW_OPTIONAL "property-now-optional" Minor "The property {} of {in} is now optional."
        "Leave it required, and send an empty value where there is none.";
    NOW_NULLABLE "nullability-changed" Minor "The property {} of {in} can now be null." BESIDE;
    NOT_NULLABLE "nullability-changed" Minor "The property {} of {in} can no longer be null."
        "Leave it nullable, and stop sending `null`.";
    TYPE_CHANGED "type-changed" Minor "The property {} of {in} changed from {} to {}." BESIDE;
    ALIAS_CHANGED "type-changed" Minor "The definition {} changed from {} to {}, in {in}."
        "Leave it as it was, and give the new type a definition and a property of its own.";
    CONSTANT_CHANGED "constant-changed" Minor "The property {} of {in} changed from {} to {}." BESIDE;
    EXTRA_CHANGED "extra-properties-changed" Minor
        "The undeclared properties of {in} changed from {} to {}."
        "Leave `additionalProperties` as it was, and declare the new properties.";
    VARIANT_OVERTAKEN "variants-reordered" Minor
        "The variant {} of {in} now takes the values that also fit {}." "";
    LAYOUT_CHANGED "layout-changed" Minor "A cycle of types changes how {in} holds {}."
        "Close a new cycle through a list or a map.";

    VALUE_ADDED "enum-value-added" Minor "The value {} is new in {in}." "";
    VALUE_REMOVED "enum-value-removed" Minor "The value {} is gone from {in}."
        "Keep it, and say in the description that it is no longer used.";
    VALUE_RESPELLED "wire-name-changed" Minor "The value {} of {in} is now {} on the wire."
        "Keep the old spelling.";

    VARIANT_ADDED "variant-added" Minor "The variant {} is new in {in}." PROPERTY_FOR_VARIANT;
    VARIANT_REMOVED "variant-removed" Minor "The variant {} is gone from {in}."
        "Keep it, and say in the description that it is no longer used.";
    VARIANT_RENAMED "variant-renamed" Minor "The variant {} of {in} is now {}." PIN_NAME;
    VARIANT_RETAGGED "wire-name-changed" Minor "The tag {} of {in} is now {} on the wire."
        "Keep the variant, and add another with the new tag.";
    VARIANT_CHANGED "type-changed" Minor "The variant {} of {in} changed from {} to {}."
        PROPERTY_FOR_VARIANT;

    HOOK_DEPRECATED "deprecated" Minor "The hook {} is deprecated." "";
    HOOK_RESTORED "undeprecated" Patch "The hook {} is no longer deprecated." "";
    PROPERTY_DEPRECATED "deprecated" Minor "The property {} of {in} is deprecated." "";
    PROPERTY_RESTORED "undeprecated" Patch "The property {} of {in} is no longer deprecated." "";
    SCHEMA_DESCRIBED "documentation-changed" Patch "The schema's description changed." "";
    HOOK_DESCRIBED "documentation-changed" Patch "The description of the hook {} changed." "";
    TYPE_DESCRIBED "documentation-changed" Patch "The description of {in} changed." "";
    ALIAS_DESCRIBED "documentation-changed" Patch
        "The description, default or constraints of the definition {} changed." "";
    MEMBER_DESCRIBED "documentation-changed" Patch
        "The description, default or constraints of {} in {in} changed." "";
}
