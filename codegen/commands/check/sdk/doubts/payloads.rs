//! The sign that something else was taken for an SDK's payloads: none has any of its properties.

use crate::commands::check::sdk::fields::Compared;
use crate::commands::check::sdk::pairing::Carrier;
use crate::reader::infer::shares;

/// Makes the absent properties unknown, if several payloads lack some and no payload has any. A type
/// that is named after its hook is the payload all the same.
pub fn doubt_if_all_miss(all: &mut [Compared<'_, '_>]) {
    let lacking = (all.iter()).filter(|it| it.pairing.carriers.contains(&Carrier::Absent));
    let is_right = |it: &Compared| {
        let mut carriers = it.pairing.carriers.iter();
        it.payload.is_own || carriers.any(|it| !matches!(it, Carrier::Absent | Carrier::Unknown(_)))
    };
    if !shares::is_habit(lacking.count()) || all.iter().any(is_right) {
        return;
    }
    let why = "no payload of this SDK has any of the schema's properties, so they may arrive in another way";
    let carriers = all.iter_mut().flat_map(|it| &mut it.pairing.carriers);
    for carrier in carriers.filter(|it| **it == Carrier::Absent) {
        *carrier = Carrier::Unknown(why.to_owned());
    }
}
