# An amount such as "12.50", in cents.
function to_cents(text) {
  return int(text * 100 + 0.5)
}
