{ by_category[$2] += @STAGE_1@($3) }

# Prints each category's total, the largest first.
function print_categories(    name, largest) {
  while (1) {
    largest = ""
    for (name in by_category)
      if (largest == "" || by_category[name] > by_category[largest])
        largest = name
    if (largest == "")
      return
    printf "  %-8s %8.2f\n", largest, by_category[largest] / 100
    delete by_category[largest]
  }
}
