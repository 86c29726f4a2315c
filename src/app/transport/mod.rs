//! What travels between the page and a worker. A message is an ordinary typed value; its files and long arrays go
//! beside its bytes, so that the browser can move them without decoding them.

mod blob;
mod buffers;
mod held;
mod message;
mod protocol;
mod series;

pub use blob::{Blob, BlobData, LocalFuture, NativeBlob};
pub use buffers::{ByteData, Floats, Octets, Packed, bytes_as_octets, directions_as_octets};
pub use held::{Held, HeldId, HeldRef, HeldValue};
pub use message::{Attachment, Message};
pub use protocol::{Reply, Request, SlotId, WorkerFault};
pub use series::SeriesFloats;
