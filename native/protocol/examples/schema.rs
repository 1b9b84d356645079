//! Prints the JSON Schema of the `port`, or of a `scenario` file.

use serde_json::json;
use statebridge_protocol::{Request, Scenario};

fn main() {
    let schema = if std::env::args().any(|argument| argument == "port") {
        Request::schema()
    } else {
        let mut schema = json!(schemars::schema_for!(Scenario));
        // The CLI fills variables in, so only a file has them.
        schema["properties"]["vars"] = json!({"description": "Defaults for ${name}.", "type": "object"});
        schema
    };
    println!("{schema:#}");
}
