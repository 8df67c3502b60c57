#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "document/markdown.hpp"

namespace okstra {

/// A leaf of md4c's tree, with the lines that md4c itself does not give.
struct Block {
  enum class Kind { paragraph, item, heading, fence, unclosed_fence, unclosed_comment };

  Kind kind = Kind::paragraph;
  LineRange lines;
  int depth = 0;     ///< A heading's level; else how many lists it is inside.
  std::string text;  ///< As rendered; a fence's content.
  std::string info;
  Strings code;
};

struct Blocks {
  std::vector<Block> blocks;
  Strings visible_lines;  ///< The source without the comments that stand inside text.
};

/// Tables come back as paragraphs: md4c pads, drops and shifts cells, and misses some tables.
Blocks read_blocks(std::string_view markdown);

}  // namespace okstra
