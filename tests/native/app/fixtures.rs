//! Recorded storage as a device, and what it must show.

use std::rc::Rc;

use serde_json::Value;
use wickwise::app::memory::{Device, Session, Tab};
use wickwise::app::platform::Format1Row;
use wickwise::app::transport::Blob;

use super::user::{User, device};
use crate::support::{assert_close, bytes, json};

pub fn fixture_json(name: &str) -> Value {
    json(format!("tests/fixtures/{name}"))
}

pub fn fixture_file(name: &str) -> Blob {
    bytes(format!("tests/fixtures/{name}")).into()
}

fn from_base64(text: &str) -> Vec<u8> {
    const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digits: Vec<u32> = text.chars().filter_map(|digit| Some(DIGITS.find(digit)? as u32)).collect();
    let group = |digits: &[u32]| {
        let bits = digits.iter().zip([18, 12, 6, 0]).map(|(digit, shift)| digit << shift).sum::<u32>();
        bits.to_be_bytes()[1..digits.len()].to_vec()
    };
    digits.chunks(4).flat_map(group).collect()
}

fn blob(content: &Value) -> Option<Blob> {
    let text = content.as_str().map(|text| text.as_bytes().to_vec());
    Some(text.or_else(|| Some(from_base64(content["base64"].as_str()?)))?.into())
}

/// With the storage of the tab in which it was recorded.
pub fn recorded_device(name: &str) -> (Rc<Device>, Session) {
    let (device, recorded) = (device(), fixture_json(name));
    let items = |area: &str| serde_json::from_value(recorded[area].clone()).unwrap_or_default();
    let list = |name: &str| recorded[name].as_array().into_iter().flatten();
    let mut storage = device.storage.borrow_mut();
    storage.items = items("local");
    for record in list("records") {
        let (key, saved_at, manifest, files): (String, f64, String, Vec<Value>) =
            serde_json::from_value(record.clone()).unwrap();
        let files = files.iter().map(blob).collect();
        storage.format_1_rows.insert(key.clone(), Format1Row { key, saved_at, manifest, files });
    }
    for row in list("rows") {
        storage.rows.insert(row["key"].as_str().unwrap().into(), serde_json::from_value(row.clone()).unwrap());
    }
    for (key, content) in recorded["files"].as_object().into_iter().flatten() {
        storage.files.insert(key.clone(), blob(content).unwrap());
    }
    drop(storage);
    let fragment = recorded["fragment"].as_str().unwrap_or_default().into();
    (device, Session { items: items("session"), fragment, is_reloading: true })
}

/// Whether every figure that was recorded is there. A later release may report more.
#[track_caller]
fn assert_holds(actual: &Value, expected: &Value, path: &str) {
    match expected {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| assert_holds(&actual[name], field, &format!("{path}.{name}")));
        }
        Value::Number(number) => {
            assert_close(actual.as_f64().unwrap_or(f64::NAN), number.as_f64().unwrap(), 1e-12, path);
        }
        _ => assert_eq!(actual, expected, "{path}"),
    }
}

#[track_caller]
pub fn assert_shows(tab: &mut Tab, expected: &Value, what: &str) {
    assert_eq!(tab.state.open.damage, [], "{what}");
    let (report, symbols) = (tab.report(), expected["symbols"].as_array().unwrap());
    assert_eq!(tab.names().len(), symbols.len(), "{what}");
    symbols.iter().enumerate().for_each(|(place, symbol)| assert_holds(&report["symbols"][place], symbol, what));
    if let Some(settings) = expected.get("settings") {
        assert_holds(&report["settings"], settings, what);
    }
}
