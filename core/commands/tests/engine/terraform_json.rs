use aileron_commands::from_terraform;
use aileron_model::document::encode_like;

use crate::driver::file;

#[test]
fn terraforms_json_is_found_however_it_is_encoded_or_escaped() {
    let state = "\r\n{\"format_version\": \"1.0\"}";
    for bytes in
        [encode_like(b"\xff\xfe", state), encode_like(b"\xfe\xff", state), state.replace('_', "\\u005f").into()]
    {
        assert!(from_terraform(&file("in.yaml", bytes).source, None).is_some());
    }
}
