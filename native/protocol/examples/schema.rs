//! Prints the JSON Schema of the port.

fn main() {
    println!("{:#}", statebridge_protocol::Request::schema());
}
