pub fn properties(value: Value) -> Result<Object> {
    match value {
        Value::Object(object) => Ok(object),
        other => Err(JsonError::expected("object", &other)),
    }
}

/// The string in a property that must be there.
pub fn text<'a>(value: &'a Value, key: &str) -> Result<&'a str> {
    let Value::Object(object) = value else {
        return Err(JsonError::expected("object", value));
    };
    match object.get(key) {
        Some(Value::String(text)) => Ok(text),
        Some(other) => Err(JsonError::expected("string", other).at(key)),
        None => Err(JsonError::missing(key)),
    }
}

/// A property that is always there.
pub struct Required(pub &'static str);

/// A property that may be absent, where `null` means the same.
pub struct Optional(pub &'static str);

/// A property that may be absent, where `null` is a value.
pub struct Nullable(pub &'static str);

/// What a declared property accepts.
pub struct Property {
    key: &'static str,
    required: bool,
    null_is_absent: bool,
    fits: Fits,
}

/// Names a field, only so that its type can be inferred.
type Field<S, T> = fn(&S) -> &T;

impl Required {
    pub fn property<Rule, S, T: Wire<Rule>>(self, _: Field<S, T>) -> Property {
        Property {
            key: self.0,
            required: true,
            null_is_absent: false,
            fits: T::fits,
        }
    }

    pub fn take<Rule, T: Wire<Rule>>(self, from: &mut Object, choices: &mut Choices) -> Result<T> {
        let field = Nullable(self.0).take(from, choices)?;
        field.ok_or_else(|| JsonError::missing(self.0))
    }

    pub fn put<Rule, T: Wire<Rule>>(self, into: &mut Object, field: T) -> Result<()> {
        Nullable(self.0).put(into, Some(field))
    }
}

impl Optional {
    pub fn property<Rule, S, T: Wire<Rule>>(self, field: Field<S, Option<T>>) -> Property {
        Property {
            null_is_absent: true,
            ..Nullable(self.0).property(field)
        }
    }

    pub fn take<Rule, T: Wire<Rule>>(
        self,
        from: &mut Object,
        choices: &mut Choices,
    ) -> Result<Option<T>> {
        let field = Nullable(self.0).take::<Rule, Option<T>>(from, choices)?;
        Ok(field.flatten())
    }

    pub fn put<Rule, T: Wire<Rule>>(self, into: &mut Object, field: Option<T>) -> Result<()> {
        let value = Wire::<Rule>::encode(field).map_err(|error| error.at(self.0))?;
        if !value.is_null() {
            into.insert(self.0.to_owned(), value);
        }
        Ok(())
    }
}

impl Nullable {
    pub fn property<Rule, S, T: Wire<Rule>>(self, _: Field<S, Option<T>>) -> Property {
        Property {
            key: self.0,
            required: false,
            null_is_absent: false,
            fits: T::fits,
        }
    }

    pub fn take<Rule, T: Wire<Rule>>(
        self,
        from: &mut Object,
        choices: &mut Choices,
    ) -> Result<Option<T>> {
        let Some(value) = from.remove(self.0) else {
            return Ok(None);
        };
        match T::decode(value, choices) {
            Ok(field) => Ok(Some(field)),
            Err(error) => Err(error.at(self.0)),
        }
    }

    pub fn put<Rule, T: Wire<Rule>>(self, into: &mut Object, field: Option<T>) -> Result<()> {
        if let Some(field) = field {
            let value = field.encode().map_err(|error| error.at(self.0))?;
            into.insert(self.0.to_owned(), value);
        }
        Ok(())
    }
}

/// What an undeclared property accepts. The argument only names one, for its type.
pub fn extra_fits<Rule, S, T: Wire<Rule>>(_: Field<S, T>) -> Fits {
    T::fits
}

pub fn object_fits(
    value: &Value,
    declared: &[Property],
    extra: Fits,
    choices: &mut Choices,
) -> bool {
    let Value::Object(object) = value else {
        return false;
    };
    let lacks = |property: &Property| property.required && !object.contains_key(property.key);
    if declared.iter().any(lacks) {
        return false;
    }
    object.iter().all(
        |(key, value)| match declared.iter().find(|property| property.key == key) {
            Some(property) if property.null_is_absent && value.is_null() => true,
            Some(property) => (property.fits)(value, choices),
            None => extra(value, choices),
        },
    )
}

/// Maps a struct's fields to their properties. An extra property that has the name of a declared
/// one is never sent.
macro_rules! object {
    ($name:ident {
        $($field:ident: $presence:ident($key:literal) $(as $rule:ident)?,)*
        ..extra $(as $extra_rule:ident)?
    }) => {
        #[allow(unused_mut)]
        impl json::Wire for $name {
            // Inline, so that it is compiled only for the types that a union holds.
            #[inline]
            fn fits(value: &json::Value, choices: &mut json::Choices) -> bool {
                let declared = [$(
                    json::$presence($key)
                        .property::<json::rule!($($rule)?), Self, _>(|this| &this.$field)
                ),*];
                let extra = json::extra_fits::<json::rule!($($extra_rule)?), Self, _>(|this| {
                    &this.extra[""]
                });
                json::object_fits(value, &declared, extra, choices)
            }

            fn decode(value: json::Value, choices: &mut json::Choices) -> json::Result<Self> {
                let mut object = json::properties(value)?;
                Ok(Self {
                    $($field: json::$presence($key)
                        .take::<json::rule!($($rule)?), _>(&mut object, choices)?,)*
                    extra: json::Wire::<json::rule!($($extra_rule)?)>::decode(
                        object.into(),
                        choices,
                    )?,
                })
            }

            fn encode(mut self) -> json::Result<json::Value> {
                if !self.extra.is_empty() {
                    $(self.extra.remove($key);)*
                }
                let extra = json::Wire::<json::rule!($($extra_rule)?)>::encode(self.extra)?;
                let mut object = json::properties(extra)?;
                $(json::$presence($key)
                    .put::<json::rule!($($rule)?), _>(&mut object, self.$field)?;)*
                Ok(object.into())
            }
        }

        json::conversions!($name);
    };
}
pub(super) use object;
