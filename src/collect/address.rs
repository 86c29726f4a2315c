//! Where a link in a feed may lead. A stranger's feed must not make the collector call on the user's own network.

use std::net::{IpAddr, Ipv4Addr};
use std::sync::LazyLock;

use ipnet::IpNet;

/// The blocks that IANA sets aside from the public internet. Of IPv6 only 2000::/3 is public at all.
static SET_ASIDE: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
    "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 \
     192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3 \
     ::/3 4000::/2 8000::/1 2001::/23 2001:db8::/32 2002::/16 3fff::/20"
        .split_whitespace()
        .map(|block| block.parse().expect("each is a block of addresses"))
        .collect()
});

pub fn is_public(address: IpAddr) -> bool {
    let address = match address.to_canonical() {
        // A network with no IPv4 reaches such an address through this prefix.
        IpAddr::V6(address) if matches!(address.segments(), [0x64, 0xff9b, 0, 0, 0, 0, ..]) => {
            Ipv4Addr::from_bits(address.to_bits() as u32).into()
        }
        address => address,
    };
    !SET_ASIDE.iter().any(|block| block.contains(&address))
}

/// Whether `host` may be called at `address`, on the way from a feed that the user has named on `own_host`.
pub fn may_connect(host: &str, address: IpAddr, own_host: &str) -> bool {
    is_public(address) || host.eq_ignore_ascii_case(own_host)
}
