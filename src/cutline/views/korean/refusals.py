"""Refusals and warnings about what is asked of an evaluation."""

KOREAN = {
    " Did you mean {name}?": " 혹시 {name}인가요?",
    "{first} or {last}": "{first} 또는 {last}",
}
