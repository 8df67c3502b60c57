#include "stage/content.hpp"

#include "gate/objections.hpp"
#include "git/index.hpp"

namespace okstra {

Content read_content(Session& session, const Git& git, const Card& card) {
  auto untracked = untracked_paths(git);
  if (!untracked.empty()) {
    const auto by_products = session.task.load().by_products;
    std::erase_if(untracked, [&](const auto& path) {
      return by_products.contains(path) && !covers(card.scope.patterns, path);
    });
  }
  if (auto objection = object_to_strays(card, card.scope.strays(untracked), "rm")) {
    objection->message += ", which git neither tracks nor ignores";
    throw std::move(*objection);
  }
  return {content_tree(git, untracked), untracked};
}

void noting_by_products(Session& session, const Git& git, const Scope& scope,
                        const std::function<void()>& action) {
  const auto before = untracked_paths(git);
  const std::set<std::string> known(before.begin(), before.end());
  const auto note = [&] {
    auto made = scope.strays(untracked_paths(git));
    std::erase_if(made, [&](const auto& path) { return known.contains(path); });
    if (!made.empty()) {
      session.record(ByProductsSeen{made});
      session.user->warn(fmt::format(
          "the plan's commands made {}, which okstra leaves out of receipts and commits",
          quoted_list(made)));
    }
  };
  try {
    action();
  } catch (const Error&) {
    note();
    throw;
  }
  note();
}

}  // namespace okstra
