base: &base {a: 1.10, b: [no, ~]}
copy: *base
? key
: |
  text
quoted: "a\tb \u00e9"
