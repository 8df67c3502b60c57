{ by_month[substr($1, 1, 7)] += @STAGE_1@($3) }

# Prints a bar for each month, the earliest first.
function print_months(    month, first, most, bar) {
  most = 1
  for (month in by_month)
    if (by_month[month] > most)
      most = by_month[month]
  while (1) {
    first = ""
    for (month in by_month)
      if (first == "" || month < first)
        first = month
    if (first == "")
      return
    bar = substr("##############################", 1, int(30 * by_month[first] / most))
    printf "  %-8s %8.2f  %s\n", first, by_month[first] / 100, bar
    delete by_month[first]
  }
}
