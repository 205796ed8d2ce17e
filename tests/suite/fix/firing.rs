//! Only an SDK that fires its hooks is asked where it should fire a new one.

use super::each;
use super::in_process::fixed;

#[test]
fn an_sdk_is_asked_only_if_it_fires_a_sibling() {
    let types =
        each("export interface %Event {\n  type: '@@';\n  room: string;\n  door?: string;\n}\n\n");
    let types = format!("{types}export type Event = OpenedEvent | MovedEvent | ClosedEvent;\n\n");
    for (code, fires) in [
        (
            "export const read = (line: string) => JSON.parse(line) as Event;\n",
            false,
        ),
        (
            "export function end() {\n  socket.closed();\n  track(movedCount);\n}\n",
            false,
        ),
        (
            "export function go(room: string) {\n  send({ type: 'opened', room });\n  send({ type: 'moved', room });\n}\n",
            true,
        ),
    ] {
        let (ran, _) = fixed("node", &[("index.ts", format!("{types}{code}"))]);
        assert!(ran.stdout.contains("wrote `"), "{ran:?}");
        assert_eq!(
            ran.stdout.contains("should fire it"),
            fires,
            "{code}{ran:?}"
        );
    }
}

#[test]
fn building_one_payload_counts_as_firing() {
    let types = each("  record %Event(String room, String door) implements Event {}\n\n");
    for (code, fires) in [
        ("", false),
        (
            "  static Event shut() {\n    return new ClosedEvent(\"hall\", null);\n  }\n",
            true,
        ),
    ] {
        let text = format!("public sealed interface Event {{\n{types}{code}}}\n");
        let (ran, _) = fixed("java", &[("Event.java", text)]);
        assert!(ran.stdout.contains("wrote `"), "{ran:?}");
        assert_eq!(
            ran.stdout.contains("should fire it"),
            fires,
            "{code}{ran:?}"
        );
    }
}
