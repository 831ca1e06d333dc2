//! A user's program, written against tare 0.1.0. If it stops compiling, mend tare and not this.
//!
//! Structs that a user could build are built or taken apart with no `..`, and enums that a user
//! could match in full are matched with no `_`, so that a new field or variant is found too.

#![allow(deprecated, reason = "a released item may be deprecated, but must stay")]

/// Compiles only if each type has these traits.
macro_rules! implement {
    ($($type:ty),+ => $($traits:tt)+) => {{
        fn check<T: $($traits)+>() {}
        $(check::<$type>();)+
    }};
}

/// Compiles only if the struct has these public fields, of these types.
macro_rules! has_fields {
    ($type:ty { $($field:ident: $kind:ty),+ $(,)? }) => {
        let _ = |it: $type| { $(let _: &$kind = &it.$field;)+ };
    };
}

mod agents;
mod engine;
mod gateway;
mod shell;
mod store;
