//! From JSON to [`Rules`], with every error on the way.

use std::collections::{BTreeMap, BTreeSet};

use hookgen::internal::text::diagnostic::{Diagnostic, closest};
use hookgen::internal::text::json::{self, Json, Member};
use hookgen::internal::text::source::{Sources, Span};

use super::expr::{self, Expr};
use super::reader::{MATCHER, Reader};
use super::server::Declaration;
use super::template::{self, Template};
use super::{Action, Call, Extract, Name, Rule, Rules, event_key};

const MAX_DEPTH: usize = 64;
const DEFAULT_MESSAGES: u32 = 20;
const MAX_MESSAGES: u32 = 100_000;

/// Any other key of a rule names an event, and holds its action.
const RULE_KEYS: [&str; 5] = ["name", "description", "events", "state", "if"];

/// The JSON of a rules file. The shared parser's help names a depth that rules may not have.
pub fn json(sources: &Sources, file: u32, errors: &mut Vec<Diagnostic>) -> Option<Json> {
    let root = json::parse(sources, file, errors);
    if let (None, Some(syntax_error)) = (&root, errors.last_mut()) {
        syntax_error.help = format!(
            "write plain JSON, nested at most {MAX_DEPTH} deep, with no comments or trailing commas"
        );
    }
    root
}

pub fn rules(root: &Json, errors: &mut Vec<Diagnostic>) -> Rules {
    let reader = &mut Reader { errors };
    let mut rules = Rules::default();
    if let Some(span) = too_deep(root, MAX_DEPTH) {
        let message = format!("the file is nested deeper than the limit of {MAX_DEPTH}");
        reader.error(span, message, "flatten it");
        return rules;
    }
    if reader.object(root).is_none() {
        return rules;
    }
    reader.only(root, &["$schema", "mcpServers", "extract", "hooks"]);
    reader.optional_text(root, "$schema");
    reader.required(root, "hooks");

    let servers = reader.members(root, "mcpServers");
    for Member { key, value, .. } in servers {
        let server = Declaration::parse(reader, key, value);
        rules
            .servers
            .extend(server.map(|server| (key.clone(), server)));
    }
    for member in reader.members(root, "extract") {
        let extract = extract(reader, member);
        rules
            .extracts
            .extend(extract.map(|extract| (member.key.clone(), extract)));
    }

    let servers: Vec<&str> = servers.iter().map(|member| member.key.as_str()).collect();
    let mut names = BTreeSet::new();
    for json in reader.items(root, "hooks") {
        rules.rules.extend(rule(reader, json, &servers, &mut names));
    }
    rules
}

fn too_deep(json: &Json, allowed: usize) -> Option<Span> {
    let values = json.members().iter().map(|member| &member.value);
    values.chain(json.items()).find_map(|child| match allowed {
        0 => Some(child.span),
        _ => too_deep(child, allowed - 1),
    })
}

fn extract(reader: &mut Reader<'_>, member: &Member) -> Option<Extract> {
    if !expr::is_free_name(&member.key) {
        reader.error(
            member.key_span,
            format!("an expression cannot use `{}` as a name", member.key),
            "use letters, digits and `_`, and no word that expressions already have",
        );
    }
    let json = &member.value;
    reader.object(json)?;
    reader.only(json, &["pattern", "messages"]);
    let messages = reader.number(json, "messages", 1..=MAX_MESSAGES);
    Some(Extract {
        span: member.key_span,
        pattern: reader.required_text(json, "pattern")?,
        messages: messages.unwrap_or(DEFAULT_MESSAGES) as usize,
    })
}

fn rule(
    reader: &mut Reader<'_>,
    json: &Json,
    servers: &[&str],
    names: &mut BTreeSet<String>,
) -> Option<Rule> {
    let members = reader.object(json)?;
    let name = reader.required_text(json, "name");
    if let Some(name) = name
        .as_ref()
        .filter(|name| !names.insert(name.text.clone()))
    {
        let message = format!("two rules are named `{}`", name.text);
        reader.error(name.span, message, "state is kept by name, so rename one");
    }
    reader.optional_text(json, "description");
    let events = reader.items(json, "events").iter();
    let events: Vec<Name> = events.filter_map(|json| reader.text(json)).collect();
    let listed: BTreeSet<String> = events.iter().map(|name| event_key(&name.text)).collect();

    let mut keys = BTreeMap::new();
    for member in members {
        let Member { key, key_span, .. } = member;
        if RULE_KEYS.contains(&key.as_str()) {
            continue;
        }
        if key == MATCHER || closest(key, RULE_KEYS).is_some() {
            reader.unknown_key(member, &RULE_KEYS);
            continue;
        }
        if !member.value.is_object() {
            let message = format!("expected an action, since `{key}` is no other key of a rule");
            let help = format!(
                "write one {{ ... }}, or use one of: {}",
                RULE_KEYS.join(", ")
            );
            reader.error(*key_span, message, help);
            continue;
        }
        if json.get("events").is_some() && !listed.contains(&event_key(key)) {
            let help = "an action's key must be one of the rule's `events`, spelt the same";
            reader.error(*key_span, format!("`events` does not list `{key}`"), help);
        }
        if keys.insert(event_key(key), member).is_some() {
            let message = format!("the rule has two actions for `{key}`");
            reader.error(*key_span, message, "move one to a rule of its own");
        }
    }
    if keys.is_empty() {
        let help = r#"add one under its event's name, as in "postToolUse": { "type": "state" }"#;
        reader.error(json.span, "the rule has no action", help);
    }

    let state = reader.members(json, "state").iter();
    Some(Rule {
        name: name.map(|name| name.text).unwrap_or_default(),
        events,
        initial: state
            .map(|member| (member.key.clone(), member.value.to_value()))
            .collect(),
        condition: condition(reader, json, "if"),
        actions: keys
            .values()
            .filter_map(|member| action(reader, member, servers))
            .collect(),
    })
}

fn condition(reader: &mut Reader<'_>, parent: &Json, key: &str) -> Option<Expr> {
    let text = reader.optional_text(parent, key)?;
    reader.keep(template::condition(&text))
}

fn action(reader: &mut Reader<'_>, member: &Member, servers: &[&str]) -> Option<Action> {
    let json = &member.value;
    let kind = reader.required_text(json, "type")?;
    let own_keys: &[&str] = match kind.text.as_str() {
        "state" => &[],
        "respond" => &["output"],
        "mcp_tool" => &["server", "tool", "args", "input", "output", "outputIf"],
        _ => {
            reader.unknown("action type", &kind, &["mcp_tool", "state", "respond"]);
            return None;
        }
    };
    reader.only(json, &[&["type", "if", "setState"], own_keys].concat());
    let output = json.get("output").filter(|_| kind.text != "state");
    let mut action = Action {
        event: Name::new(&member.key, member.key_span),
        condition: condition(reader, json, "if"),
        call: None,
        output: output.and_then(|json| object_template(reader, json)),
        output_condition: condition(reader, json, "outputIf"),
        set_state: template::members(reader.members(json, "setState"), reader.errors),
    };
    if kind.text == "respond" || action.output_condition.is_some() {
        reader.required(json, "output")?;
    }
    if kind.text == "state" {
        reader.required(json, "setState")?;
    }
    if kind.text == "mcp_tool" {
        action.call = Some(call(reader, json, servers)?);
    }
    Some(action)
}

fn call(reader: &mut Reader<'_>, json: &Json, servers: &[&str]) -> Option<Call> {
    if let (Some(_), Some(input)) = (json.get("args"), json.member("input")) {
        reader.error(
            input.key_span,
            "`input` is another name for `args`",
            "keep one of the two",
        );
    }
    let args = json.get("args").or(json.get("input"));
    let args = args.and_then(|json| object_template(reader, json));
    let tool = reader.required_text(json, "tool");
    if let Some(tool) = tool.as_ref().filter(|tool| tool.text.contains("${")) {
        let help = "write the tool's name, with one rule for each tool";
        reader.error(tool.span, "`tool` cannot hold an expression", help);
    }
    let server = server(reader, json, servers);
    Some(Call {
        server: server?,
        tool: tool?.text,
        args,
    })
}

/// The server that an action calls. One of `.mcp.json` is never taken by default.
fn server(reader: &mut Reader<'_>, action: &Json, servers: &[&str]) -> Option<Name> {
    let (message, help) = match (action.get("server"), servers) {
        (Some(json), _) => return reader.text(json),
        (None, [only]) => return Some(Name::new(*only, action.span)),
        (None, []) => (
            "there is no server to call",
            "declare it in `mcpServers`, or name one of the project's .mcp.json in `server`",
        ),
        (None, _) => (
            "`server` is missing",
            "with several `mcpServers`, an action must name its own",
        ),
    };
    reader.error(action.span, message, help);
    None
}

/// An object, or one expression that is to give an object.
fn object_template(reader: &mut Reader<'_>, json: &Json) -> Option<Template> {
    let before = reader.errors.len();
    let template = Template::parse(json, reader.errors);
    if !matches!(template.shape, template::Shape::Expr(_)) && reader.errors.len() == before {
        reader.object(json)?;
    }
    Some(template)
}
