//! Properties that a payload's own decoder reads through a second type, and may store under any name.

use foldhash::HashSet;

use crate::commands::check::sdk::fields::Compared;
use crate::commands::check::sdk::pairing::{Carrier, Conventions, pair};
use crate::reader::facts::Function;
use crate::reader::resolve::{Resolved, Symbol};
use crate::reader::surface::Surface;
use crate::schema::model::Direction;

/// Makes a property of an input unknown if the input's decoder names another type that has it, and
/// uses that member. The types of the input's own fields do not count, since they hold other objects.
pub fn doubt_if_relayed<'a>(
    surface: &Surface<'a>,
    conventions: Conventions<'_>,
    compared: &mut Compared<'_, 'a>,
) {
    let (program, payload) = (surface.program, &compared.payload);
    let (Some(codec), Some(decl)) = (&payload.codec, payload.decl()) else {
        return;
    };
    if compared.direction != Direction::Input
        || !compared.pairing.carriers.iter().any(Carrier::is_lacking)
    {
        return;
    }
    // Under serde's `from` and `try_from`, the conversion does the decoder's work.
    let converts = decl.ty.serialization.converter.is_some();
    let decodes = |it: &Function| {
        it.name == *codec || (converts && matches!(it.name.as_str(), "from" | "try_from"))
    };
    let held = payload.fields.iter().flat_map(|it| it.span.atoms());
    let held: HashSet<&str> = held.map(|(_, text)| text).collect();
    for (scope, method) in program.methods(decl).iter().filter(|(_, it)| decodes(it)) {
        let atoms = scope.file.span(method.extent).atoms();
        let used = Vec::from_iter(atoms.filter(|(it, _)| !it.is_string).map(|(_, text)| text));
        let mut seen = HashSet::from_iter([decl.name()]);
        for name in used
            .iter()
            .filter(|it| !held.contains(*it) && seen.insert(it))
        {
            let Symbol::Type(other) = program.lookup(&[(*name).to_owned()], *scope) else {
                continue;
            };
            let relay = (surface.payloads).read(&Resolved::of(other), Direction::Input, other.at());
            let relayed = pair(&compared.properties, &relay, conventions).carriers;
            for (own, relayed) in compared.pairing.carriers.iter_mut().zip(relayed) {
                if let Carrier::Field(at) = relayed
                    && own.is_lacking()
                    && used.contains(&relay.fields[at].name.as_str())
                {
                    *own = Carrier::Unknown(format!(
                        "`{}` reads it through `{name}`, and may store it elsewhere",
                        method.name
                    ));
                }
            }
        }
    }
}
