//! What is known of a value in a script that has not run.

use super::syntax::MAX_BYTES;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Owes nothing to a command's output.
    Unknown,
    Number(u64),
    /// One of these strings.
    Text(Vec<String>),
    /// Holds a command's output, or depends on it. It may only be printed.
    Output,
    List(Vec<Value>),
    Object(Vec<(String, Value)>),
}

impl Value {
    /// What `exec_command` and `write_stdin` return. The fields that are left out are unknown.
    pub fn report() -> Self {
        Self::object([("output", Self::Output), ("original_token_count", Self::Output)])
    }

    /// What a failed call throws, which may quote the output.
    pub fn error() -> Self {
        Self::object([("message", Self::Output), ("stack", Self::Output)])
    }

    pub fn text(text: &str) -> Self {
        Self::Text(vec![text.to_owned()])
    }

    pub fn object<const N: usize>(fields: [(&str, Self); N]) -> Self {
        Self::Object(fields.map(|(name, value)| (name.to_owned(), value)).into())
    }

    pub fn has_output(&self) -> bool {
        match self {
            Self::Output => true,
            Self::List(items) => items.iter().any(Self::has_output),
            Self::Object(fields) => fields.iter().any(|(_, value)| value.has_output()),
            _ => false,
        }
    }

    /// The result of computing with this value, which no output may be part of.
    pub fn computed(&self) -> Option<Self> {
        (!self.has_output()).then_some(Self::Unknown)
    }

    /// A string that holds this value whole.
    pub fn quoted(&self) -> Self {
        self.computed().unwrap_or(Self::Output)
    }

    pub fn field(&self, name: &str) -> Option<Self> {
        match self {
            Self::Object(fields) => {
                let field = fields.iter().rfind(|field| field.0 == name);
                Some(field.map_or(Self::Unknown, |field| field.1.clone()))
            }
            Self::List(_) if name == "length" => Some(Self::Unknown),
            _ => self.computed(),
        }
    }

    /// A list's item at `index`, or any of them.
    pub fn item(&self, index: Option<usize>) -> Option<Self> {
        let Self::List(items) = self else { return self.computed() };
        let item = match index {
            Some(index) => items.get(index).cloned(),
            None => items.iter().cloned().reduce(Self::or),
        };
        Some(item.unwrap_or(Self::Unknown))
    }

    /// A value that may be either.
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (one, other) if one == other => one,
            (Self::Text(mut texts), Self::Text(more)) => {
                texts.extend(more);
                Self::Text(texts)
            }
            (Self::List(one), Self::List(other)) if one.len() == other.len() => {
                Self::List(one.into_iter().zip(other).map(|(one, other)| one.or(other)).collect())
            }
            (one @ Self::Object(_), other @ Self::Object(_)) => {
                let mut names = Vec::from_iter(one.field_names().chain(other.field_names()));
                names.sort_unstable();
                names.dedup();
                let either = |name| Some(one.field(name)?.or(other.field(name)?));
                let fields = names.into_iter().filter_map(|it| Some((it.to_owned(), either(it)?)));
                Self::Object(fields.collect())
            }
            (one, other) => Self::List(vec![one, other]).quoted(),
        }
    }

    /// This value and then `other`, as one string.
    pub fn followed_by(self, other: Self) -> Self {
        match (&self, &other) {
            (Self::Text(starts), Self::Text(ends))
                if self.size() * ends.len() + other.size() * starts.len() <= MAX_BYTES =>
            {
                let each = |start| ends.iter().map(move |end| format!("{start}{end}"));
                Self::Text(starts.iter().flat_map(each).collect())
            }
            _ => Self::List(vec![self, other]).quoted(),
        }
    }

    /// Roughly its bytes. A few lines can double a value again and again.
    pub fn size(&self) -> usize {
        const EACH: usize = 32;
        EACH + match self {
            Self::Text(texts) => texts.iter().map(|text| EACH + text.len()).sum(),
            Self::List(items) => items.iter().map(Self::size).sum(),
            Self::Object(fields) => fields.iter().map(|it| it.0.len() + it.1.size()).sum(),
            _ => 0,
        }
    }

    fn field_names(&self) -> impl Iterator<Item = &str> {
        let fields = if let Self::Object(fields) = self { &fields[..] } else { &[] };
        fields.iter().map(|field| field.0.as_str())
    }
}
