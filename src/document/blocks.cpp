#include "document/blocks.hpp"

#include <md4c.h>

#include <exception>
#include <functional>
#include <new>

namespace okstra {
namespace {

std::string_view entity_text(std::string_view entity) {
  if (entity == "&amp;") {
    return "&";
  }
  return entity == "&nbsp;" ? " " : entity;
}

/// md4c gives no positions, but its text points into the source; a fence, which may have no text,
/// is found by looking on from the last line that had some.
class BlockReader {
 public:
  explicit BlockReader(std::string_view source)
      : source_(source), visible_(source), lines_(split(source, '\n')) {}

  void enter_block(MD_BLOCKTYPE type, const void* detail) {
    finish_block();
    if (type == MD_BLOCK_LI) {
      ++list_depth_;
      opens_item_ = true;
    } else if (type == MD_BLOCK_H) {
      block_.kind = Block::Kind::heading;
      block_.depth = static_cast<int>(static_cast<const MD_BLOCK_H_DETAIL*>(detail)->level);
    } else if (type == MD_BLOCK_CODE) {
      enter_code(*static_cast<const MD_BLOCK_CODE_DETAIL*>(detail));
    }
    in_verbatim_ = type == MD_BLOCK_CODE || type == MD_BLOCK_HTML;
  }

  void leave_block(MD_BLOCKTYPE type) {
    if (block_.kind == Block::Kind::fence) {
      close_fence();
    } else if (type == MD_BLOCK_HTML && trim(block_.text).starts_with("<!--") &&
               block_.text.find("-->") == std::string_view::npos) {
      block_.kind = Block::Kind::unclosed_comment;
    } else if (in_verbatim_) {
      block_ = {};
    }
    finish_block();
    in_verbatim_ = false;
    if (type == MD_BLOCK_LI) {
      --list_depth_;
      opens_item_ = false;
    }
  }

  void enter_span(MD_SPANTYPE type) {
    if (type == MD_SPAN_CODE) {
      block_.code.emplace_back();
    }
  }

  void add_text(MD_TEXTTYPE type, std::string_view text) {
    const auto offset = offset_of(text);
    if (offset && block_.kind != Block::Kind::fence) {
      extend_to(*offset);
    }
    if (in_verbatim_) {
      block_.text += text;
    } else if (type == MD_TEXT_HTML) {
      add_inline_html(text, offset);
    } else if (type == MD_TEXT_BR || type == MD_TEXT_SOFTBR) {
      block_.text += ' ';
    } else {
      block_.text += type == MD_TEXT_ENTITY ? entity_text(text) : text;
      if (type == MD_TEXT_CODE) {
        block_.code.back() += text;
      }
    }
  }

  Blocks finish() {
    std::erase(visible_, '\0');
    return {std::move(blocks_), split(visible_ + '\n', '\n')};
  }

 private:
  [[nodiscard]] std::optional<std::size_t> offset_of(std::string_view text) const {
    const std::less<> before;
    if (before(text.data(), source_.data()) ||
        !before(text.data(), source_.data() + source_.size())) {
      return std::nullopt;
    }
    return static_cast<std::size_t>(text.data() - source_.data());
  }

  [[nodiscard]] std::string_view line(int number) const {
    const auto index = static_cast<std::size_t>(number - 1);
    return index < lines_.size() ? std::string_view(lines_[index]) : std::string_view();
  }

  void extend_to(std::size_t offset) {
    for (; counted_to_ < offset; ++counted_to_) {
      line_ += static_cast<int>(source_[counted_to_] == '\n');
    }
    block_.lines = {block_.lines.first == 0 ? line_ : block_.lines.first, line_ + 1};
    unread_line_ = line_ + 1;
  }

  void add_inline_html(std::string_view html, std::optional<std::size_t> offset) {
    in_comment_ = in_comment_ || html.starts_with("<!--");
    if (in_comment_ && offset) {
      visible_.replace(*offset, html.size(), html.size(), '\0');
    }
    in_comment_ = in_comment_ && !html.ends_with("-->");
  }

  void enter_code(const MD_BLOCK_CODE_DETAIL& code) {
    if (code.fence_char == 0) {
      return;
    }
    fence_.assign(3, code.fence_char);
    while (std::cmp_less(unread_line_, lines_.size()) &&
           line(unread_line_).find(fence_) == std::string_view::npos) {
      ++unread_line_;
    }
    block_.kind = Block::Kind::fence;
    block_.lines.first = unread_line_;
    block_.info = code.info.size == 0 ? "" : std::string(code.info.text, code.info.size);
  }

  void close_fence() {
    const int last =
        block_.lines.first + static_cast<int>(std::ranges::count(block_.text, '\n')) + 1;
    if (line(last).find(fence_) == std::string_view::npos) {
      block_.kind = Block::Kind::unclosed_fence;
    }
    block_.lines.end = last + 1;
    unread_line_ = last + 1;
  }

  void finish_block() {
    if (block_.lines.first != 0) {
      if (block_.kind == Block::Kind::paragraph) {
        block_.kind = opens_item_ ? Block::Kind::item : Block::Kind::paragraph;
        block_.depth = list_depth_;
      }
      opens_item_ = false;
      blocks_.push_back(std::move(block_));
    }
    block_ = {};
  }

  std::string_view source_;
  std::string visible_;  ///< The source, with NUL for each byte of an inline comment.
  Strings lines_;
  std::vector<Block> blocks_;
  Block block_;
  std::string fence_;
  std::size_t counted_to_ = 0;
  int line_ = 1;  ///< The line of the offset `counted_to_`.
  int unread_line_ = 1;
  int list_depth_ = 0;
  bool opens_item_ = false;
  bool in_verbatim_ = false;
  bool in_comment_ = false;
};

/// An exception may not pass through md4c, and the reader throws only for want of memory.
template <typename Step>
int guarded(void* reader, Step step) noexcept {
  try {
    step(*static_cast<BlockReader*>(reader));
    return 0;
  } catch (const std::exception&) {
    return -1;
  }
}

}  // namespace

Blocks read_blocks(std::string_view markdown) {
  MD_PARSER parser{};
  parser.enter_block = [](MD_BLOCKTYPE type, void* detail, void* self) {
    return guarded(self, [&](BlockReader& reader) { reader.enter_block(type, detail); });
  };
  parser.leave_block = [](MD_BLOCKTYPE type, void* /*detail*/, void* self) {
    return guarded(self, [&](BlockReader& reader) { reader.leave_block(type); });
  };
  parser.enter_span = [](MD_SPANTYPE type, void* /*detail*/, void* self) {
    return guarded(self, [&](BlockReader& reader) { reader.enter_span(type); });
  };
  parser.leave_span = [](MD_SPANTYPE /*type*/, void* /*detail*/, void* /*self*/) { return 0; };
  parser.text = [](MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size, void* self) {
    return guarded(self, [&](BlockReader& reader) { reader.add_text(type, {text, size}); });
  };
  BlockReader reader(markdown);
  if (md_parse(markdown.data(), static_cast<MD_SIZE>(markdown.size()), &parser, &reader) != 0) {
    throw std::bad_alloc();
  }
  return reader.finish();
}

}  // namespace okstra
