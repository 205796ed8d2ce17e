/// A type that is one of several.
pub trait OneOf: Sized + 'static {
    const UNION: Union<Self>;
}

pub struct Union<T: 'static> {
    /// The property that tells the object variants apart.
    pub tag: Option<&'static str>,
    pub variants: &'static [Variant<T>],
    /// Keeps a value whose tag or constants pick no variant.
    pub unknown: Option<fn(Value) -> T>,
}

/// One way to decode a union.
pub struct Variant<T> {
    pub json_type: &'static str,
    /// The values of the union's tag that pick this variant.
    pub tags: &'static [&'static str],
    /// The properties that this variant fixes, in a union without a tag.
    pub guards: &'static [(&'static str, &'static dyn Constant)],
    pub fits: Fits,
    pub decode: fn(Value, &mut Choices) -> Result<T>,
}

/// What a variant accepts. The argument only names it, for its type.
pub const fn variant_fits<Rule, U, T: Wire<Rule>>(_: fn(T) -> U) -> Fits {
    T::fits
}

pub trait Constant {
    /// Whether `value` is another value of the same JSON type.
    fn rules_out(&self, value: &Value) -> bool;
}

impl Constant for &str {
    fn rules_out(&self, value: &Value) -> bool {
        value.is_string() && value != self
    }
}

impl Constant for bool {
    fn rules_out(&self, value: &Value) -> bool {
        value.is_boolean() && value != self
    }
}

impl Constant for i64 {
    fn rules_out(&self, value: &Value) -> bool {
        value.is_number() && integer(value) != Some(*self)
    }
}

/// The first variant that fits, for each union and value that had several to try during one
/// decode. Without it, nested unions would take exponential time.
///
/// Decoding moves values, so one is known by the address of its first member. That is on the heap,
/// and stays where it is until the value itself is taken apart.
#[derive(Default)]
pub struct Choices(BTreeMap<(TypeId, *const Value), Option<usize>>);

impl Choices {
    fn remember(
        &mut self,
        union: TypeId,
        value: &Value,
        choose: impl FnOnce(&mut Self) -> Option<usize>,
    ) -> Option<usize> {
        let member = match value {
            Value::Array(items) => items.first(),
            Value::Object(object) => object.values().next(),
            _ => None,
        };
        let Some(member) = member else {
            return choose(self);
        };
        let key = (union, member as *const Value);
        if let Some(known) = self.0.get(&key) {
            return *known;
        }
        let choice = choose(self);
        self.0.insert(key, choice);
        choice
    }
}

/// The variant to decode a value as.
enum Choice<T: 'static> {
    /// No other comes into question, so it has not been tried.
    Only(&'static Variant<T>),
    /// The first of several that fits.
    Fitting(&'static Variant<T>),
    /// The first of several that all fail.
    Failing(&'static Variant<T>),
    Unknown(fn(Value) -> T),
}

impl<T> Variant<T> {
    /// Whether the tag and the constants let `value` be this variant.
    fn admits(&self, value: &Value, tag: Option<&str>) -> bool {
        match tag {
            Some(tag) => self.tags.contains(&tag),
            None => self
                .guards
                .iter()
                .all(|(key, constant)| match value.get(key) {
                    Some(found) => !constant.rules_out(found),
                    None => true,
                }),
        }
    }
}

impl<T> Union<T> {
    pub fn fits(&self, value: &Value, choices: &mut Choices) -> bool {
        match self.choose(value, choices) {
            Ok(Choice::Only(variant)) => (variant.fits)(value, choices),
            Ok(Choice::Fitting(_) | Choice::Unknown(_)) => true,
            Ok(Choice::Failing(_)) | Err(_) => false,
        }
    }

    pub fn decode(&self, value: Value, choices: &mut Choices) -> Result<T> {
        match self.choose(&value, choices)? {
            Choice::Only(variant) | Choice::Fitting(variant) | Choice::Failing(variant) => {
                (variant.decode)(value, choices)
            }
            Choice::Unknown(keep) => Ok(keep(value)),
        }
    }

    fn choose(&self, value: &Value, choices: &mut Choices) -> Result<Choice<T>> {
        let tag = match self.tag {
            Some(key) if value.is_object() => Some(text(value, key)?),
            _ => None,
        };
        let variants = self.variants;
        let typed = |variant: &Variant<T>| variant.json_type == type_of(value);
        let candidate = |variant: &Variant<T>| typed(variant) && variant.admits(value, tag);

        let mut candidates = variants.iter().filter(|variant| candidate(variant));
        let Some(first) = candidates.next() else {
            return match self.unknown {
                Some(keep) if variants.iter().any(typed) => Ok(Choice::Unknown(keep)),
                _ => Err(JsonError::expected(&self.json_types(), value)),
            };
        };
        if candidates.next().is_none() {
            return Ok(Choice::Only(first));
        }
        let fitting = choices.remember(TypeId::of::<T>(), value, |choices| {
            let fits = |variant: &Variant<T>| candidate(variant) && (variant.fits)(value, choices);
            variants.iter().position(fits)
        });
        Ok(match fitting {
            Some(index) => Choice::Fitting(&variants[index]),
            None => Choice::Failing(first),
        })
    }

    fn json_types(&self) -> String {
        let names = self.variants.iter().map(|variant| variant.json_type);
        let mut names: Vec<&str> = names.collect();
        names.sort_unstable();
        names.dedup();
        names.join(" or ")
    }
}

/// Maps a union's variants to their JSON types, and to the tags or constants that pick them.
macro_rules! one_of {
    ($name:ident $(by $tag:literal)? {
        $(
            $variant:ident: $json_type:ident
            $(= $($tags:literal)|+)?
            $({ $($key:literal: $constant:literal),+ })?
            $(as $rule:ident)?,
        )+
        $(..$unknown:ident)?
    }) => {
        impl json::OneOf for $name {
            const UNION: json::Union<Self> = json::Union {
                tag: json::maybe!($($tag)?),
                variants: &[$(json::Variant {
                    json_type: stringify!($json_type),
                    tags: &[$($($tags),+)?],
                    guards: &[$($(($key, &$constant)),+)?],
                    fits: json::variant_fits::<json::rule!($($rule)?), _, _>(Self::$variant),
                    decode: |value, choices| {
                        json::Wire::<json::rule!($($rule)?)>::decode(value, choices)
                            .map(Self::$variant)
                    },
                }),+],
                unknown: json::maybe!($(Self::$unknown)?),
            };
        }

        impl json::Wire for $name {
            fn fits(value: &json::Value, choices: &mut json::Choices) -> bool {
                <Self as json::OneOf>::UNION.fits(value, choices)
            }

            fn decode(value: json::Value, choices: &mut json::Choices) -> json::Result<Self> {
                <Self as json::OneOf>::UNION.decode(value, choices)
            }

            fn encode(self) -> json::Result<json::Value> {
                match self {
                    $(Self::$variant(value) => {
                        json::Wire::<json::rule!($($rule)?)>::encode(value)
                    })+
                    $(Self::$unknown(value) => Ok(value),)?
                }
            }
        }

        json::conversions!($name);
    };
}
pub(super) use one_of;

macro_rules! maybe {
    () => {
        None
    };
    ($value:expr) => {
        Some($value)
    };
}
pub(super) use maybe;
