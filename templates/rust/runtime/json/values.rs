/// A type with a JSON form. `Rule` applies to the untyped values inside it.
pub trait Wire<Rule = AnyValue>: Sized {
    /// Whether `decode` would succeed. A union asks before it gives up its value to a variant.
    fn fits(value: &Value, choices: &mut Choices) -> bool;
    fn decode(value: Value, choices: &mut Choices) -> Result<Self>;
    fn encode(self) -> Result<Value>;
}

type Fits = fn(&Value, &mut Choices) -> bool;

/// Decodes a whole payload.
pub fn decode<T: Wire>(value: Value) -> Result<T> {
    T::decode(value, &mut Choices::default())
}

/// The rule that admits every value.
pub enum AnyValue {}

/// The rule that admits every value but `null`.
pub enum NotNull {}

/// The rule of this name, else the default.
macro_rules! rule {
    () => {
        json::AnyValue
    };
    ($rule:ident) => {
        json::$rule
    };
}
pub(super) use rule;

impl Wire for Value {
    fn fits(_: &Value, _: &mut Choices) -> bool {
        true
    }

    fn decode(value: Value, _: &mut Choices) -> Result<Self> {
        Ok(value)
    }

    fn encode(self) -> Result<Value> {
        Ok(self)
    }
}

impl Wire<NotNull> for Value {
    fn fits(value: &Value, _: &mut Choices) -> bool {
        !value.is_null()
    }

    fn decode(value: Value, _: &mut Choices) -> Result<Self> {
        not_null(value)
    }

    fn encode(self) -> Result<Value> {
        not_null(self)
    }
}

fn not_null(value: Value) -> Result<Value> {
    match value {
        Value::Null => Err(JsonError::expected("a value", &value)),
        value => Ok(value),
    }
}

impl Wire for Object {
    fn fits(value: &Value, _: &mut Choices) -> bool {
        value.is_object()
    }

    fn decode(value: Value, _: &mut Choices) -> Result<Self> {
        properties(value)
    }

    fn encode(self) -> Result<Value> {
        Ok(Value::Object(self))
    }
}

impl Wire<NotNull> for Object {
    fn fits(value: &Value, _: &mut Choices) -> bool {
        matches!(value, Value::Object(object) if !object.values().any(Value::is_null))
    }

    fn decode(value: Value, _: &mut Choices) -> Result<Self> {
        convert_values(properties(value)?, not_null)
    }

    fn encode(self) -> Result<Value> {
        convert_values(self, not_null).map(Value::Object)
    }
}

impl Wire for () {
    fn fits(value: &Value, _: &mut Choices) -> bool {
        value.is_null()
    }

    fn decode(value: Value, _: &mut Choices) -> Result<Self> {
        value
            .as_null()
            .ok_or_else(|| JsonError::expected("null", &value))
    }

    fn encode(self) -> Result<Value> {
        Ok(Value::Null)
    }
}

impl Wire for bool {
    fn fits(value: &Value, _: &mut Choices) -> bool {
        value.is_boolean()
    }

    fn decode(value: Value, _: &mut Choices) -> Result<Self> {
        value
            .as_bool()
            .ok_or_else(|| JsonError::expected("boolean", &value))
    }

    fn encode(self) -> Result<Value> {
        Ok(self.into())
    }
}

impl Wire for i64 {
    fn fits(value: &Value, _: &mut Choices) -> bool {
        integer(value).is_some()
    }

    fn decode(value: Value, _: &mut Choices) -> Result<Self> {
        integer(&value).ok_or_else(|| match value.as_f64() {
            Some(number) if number.fract() == 0.0 => JsonError::new("integer out of range"),
            _ => JsonError::expected("integer", &value),
        })
    }

    fn encode(self) -> Result<Value> {
        Ok(self.into())
    }
}

fn integer(value: &Value) -> Option<i64> {
    value.as_i64().or_else(|| {
        let number = value.as_f64()?;
        (number.fract() == 0.0 && number.abs() < i64::MAX as f64).then_some(number as i64)
    })
}

impl Wire for f64 {
    fn fits(value: &Value, _: &mut Choices) -> bool {
        value.as_f64().is_some()
    }

    fn decode(value: Value, _: &mut Choices) -> Result<Self> {
        number(&value)
    }

    fn encode(self) -> Result<Value> {
        serde_json::Number::from_f64(self)
            .map(Value::Number)
            .ok_or_else(|| JsonError::new(format!("expected a finite number, got {self}")))
    }
}

fn number(value: &Value) -> Result<f64> {
    value
        .as_f64()
        .ok_or_else(|| JsonError::expected("number", value))
}

impl Wire for String {
    fn fits(value: &Value, _: &mut Choices) -> bool {
        value.is_string()
    }

    fn decode(value: Value, _: &mut Choices) -> Result<Self> {
        match value {
            Value::String(text) => Ok(text),
            other => Err(JsonError::expected("string", &other)),
        }
    }

    fn encode(self) -> Result<Value> {
        Ok(self.into())
    }
}

/// Unix milliseconds, rounded down.
impl Wire for SystemTime {
    fn fits(value: &Value, _: &mut Choices) -> bool {
        instant(value).is_ok()
    }

    fn decode(value: Value, _: &mut Choices) -> Result<Self> {
        instant(&value)
    }

    fn encode(self) -> Result<Value> {
        let nanos = match self.duration_since(UNIX_EPOCH) {
            Ok(after) => after.as_nanos() as i128,
            Err(before) => -(before.duration().as_nanos() as i128),
        };
        in_calendar(nanos.div_euclid(1_000_000)).map(Value::from)
    }
}

fn instant(value: &Value) -> Result<SystemTime> {
    let millis = in_calendar(number(value)?.floor() as i128)?;
    let distance = Duration::from_millis(millis.unsigned_abs());
    let time = if millis < 0 {
        UNIX_EPOCH.checked_sub(distance)
    } else {
        UNIX_EPOCH.checked_add(distance)
    };
    time.ok_or_else(|| JsonError::new("instant out of this platform's range"))
}

fn in_calendar(millis: i128) -> Result<i64> {
    match millis {
        -62_135_596_800_000..=253_402_300_799_999 => Ok(millis as i64),
        _ => Err(JsonError::new("instant outside the years 1 to 9999")),
    }
}

impl<Rule, T: Wire<Rule>> Wire<Rule> for Option<T> {
    fn fits(value: &Value, choices: &mut Choices) -> bool {
        value.is_null() || T::fits(value, choices)
    }

    fn decode(value: Value, choices: &mut Choices) -> Result<Self> {
        match value {
            Value::Null => Ok(None),
            value => T::decode(value, choices).map(Some),
        }
    }

    fn encode(self) -> Result<Value> {
        self.map_or(Ok(Value::Null), T::encode)
    }
}

impl<T: Wire> Wire for Box<T> {
    fn fits(value: &Value, choices: &mut Choices) -> bool {
        T::fits(value, choices)
    }

    fn decode(value: Value, choices: &mut Choices) -> Result<Self> {
        T::decode(value, choices).map(Box::new)
    }

    fn encode(self) -> Result<Value> {
        T::encode(*self)
    }
}

impl<Rule, T: Wire<Rule>> Wire<Rule> for Vec<T> {
    fn fits(value: &Value, choices: &mut Choices) -> bool {
        matches!(value, Value::Array(items) if items.iter().all(|item| T::fits(item, choices)))
    }

    fn decode(value: Value, choices: &mut Choices) -> Result<Self> {
        match value {
            Value::Array(items) => convert_items(items, |item| T::decode(item, choices)),
            other => Err(JsonError::expected("array", &other)),
        }
    }

    fn encode(self) -> Result<Value> {
        convert_items(self, T::encode).map(Value::Array)
    }
}

fn convert_items<A, B>(items: Vec<A>, mut convert: impl FnMut(A) -> Result<B>) -> Result<Vec<B>> {
    let mut converted = Vec::with_capacity(items.len());
    for (index, item) in items.into_iter().enumerate() {
        converted.push(convert(item).map_err(|error| error.at_index(index))?);
    }
    Ok(converted)
}

impl<Rule, T: Wire<Rule>> Wire<Rule> for BTreeMap<String, T> {
    fn fits(value: &Value, choices: &mut Choices) -> bool {
        matches!(value, Value::Object(map) if map.values().all(|value| T::fits(value, choices)))
    }

    fn decode(value: Value, choices: &mut Choices) -> Result<Self> {
        convert_values(properties(value)?, |value| T::decode(value, choices))
    }

    fn encode(self) -> Result<Value> {
        convert_values(self, T::encode).map(Value::Object)
    }
}

fn convert_values<A, B, M: FromIterator<(String, B)>>(
    map: impl IntoIterator<Item = (String, A)>,
    mut convert: impl FnMut(A) -> Result<B>,
) -> Result<M> {
    map.into_iter()
        .map(|(key, value)| match convert(value) {
            Ok(value) => Ok((key, value)),
            Err(error) => Err(error.at(&key)),
        })
        .collect()
}

/// Gives a payload type its public conversions.
macro_rules! conversions {
    ($name:ident) => {
        impl $name {
            /// Decodes a JSON value, keeping whatever the schema does not declare.
            ///
            /// # Errors
            ///
            /// If a required property is missing or a value has the wrong type.
            pub fn from_json(
                mut value: ::serde_json::Value,
            ) -> ::std::result::Result<Self, json::JsonError> {
                json::limit_depth(&mut value)?;
                json::decode(value)
            }

            /// Encodes the value as JSON. Unlike `Serialize`, it copies nothing.
            ///
            /// # Errors
            ///
            /// If it holds something that has no JSON form, such as NaN.
            pub fn into_json(self) -> ::std::result::Result<::serde_json::Value, json::JsonError> {
                json::Wire::encode(self)
            }
        }

        impl ::serde::Serialize for $name {
            fn serialize<S: ::serde::Serializer>(
                &self,
                serializer: S,
            ) -> ::std::result::Result<S::Ok, S::Error> {
                let value = self
                    .clone()
                    .into_json()
                    .map_err(::serde::ser::Error::custom)?;
                ::serde::Serialize::serialize(&value, serializer)
            }
        }

        impl<'de> ::serde::Deserialize<'de> for $name {
            fn deserialize<D: ::serde::Deserializer<'de>>(
                deserializer: D,
            ) -> ::std::result::Result<Self, D::Error> {
                let value = ::serde::Deserialize::deserialize(deserializer)?;
                Self::from_json(value).map_err(::serde::de::Error::custom)
            }
        }
    };
}
pub(super) use conversions;

/// Maps an enum's variants to their strings.
macro_rules! strings {
    ($name:ident { $($variant:ident = $wire:literal,)+ }) => {
        impl $name {
            /// The variant that has this spelling on the wire, else `Unrecognized`.
            #[must_use]
            pub fn from_wire(text: &str) -> Self {
                match text {
                    $($wire => Self::$variant,)+
                    other => Self::Unrecognized(other.to_owned()),
                }
            }

            /// The spelling on the wire.
            #[must_use]
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$variant => $wire,)+
                    Self::Unrecognized(text) => text,
                }
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl json::Wire for $name {
            fn fits(value: &json::Value, _: &mut json::Choices) -> bool {
                value.is_string()
            }

            fn decode(value: json::Value, choices: &mut json::Choices) -> json::Result<Self> {
                let text: ::std::string::String = json::Wire::decode(value, choices)?;
                Ok(Self::from_wire(&text))
            }

            fn encode(self) -> json::Result<json::Value> {
                Ok(self.as_str().into())
            }
        }

        json::conversions!($name);
    };
}
pub(super) use strings;
