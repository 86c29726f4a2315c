//! Declaring the subset of the settings that one computation reads.

/// Declares a struct of parameters, with a `From` for each larger struct that has fields of the same names.
///
/// A computation that takes such a struct cannot read any other setting, so the struct is also a correct cache key.
macro_rules! params {
    ($(#[$doc:meta])* $name:ident: From<$($source:ident),+> $fields:tt) => {
        $crate::settings::params!(@declare $(#[$doc])* $name $fields);
        $($crate::settings::params!(@convert $name $source $fields);)+
    };
    (@declare $(#[$doc:meta])* $name:ident { $($field:ident: $kind:ty),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub struct $name {
            $(pub $field: $kind,)+
        }
    };
    (@convert $name:ident $source:ident { $($field:ident: $kind:ty),+ $(,)? }) => {
        impl From<&$source> for $name {
            fn from(source: &$source) -> Self {
                Self { $($field: source.$field,)+ }
            }
        }
    };
}

pub(crate) use params;
