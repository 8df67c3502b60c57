#include "stage/content.hpp"

#include "gate/objections.hpp"
#include "git/index.hpp"
#include "stage/by_products.hpp"

namespace okstra {

Content read_content(Session& session, const Git& git, const Card& card) {
  note_interrupted_run(session, git, card.scope);
  auto untracked = untracked_paths(git);
  if (!untracked.empty()) {
    const auto state = session.task.load();
    std::erase_if(untracked, [&](auto& path) { return is_by_product(state, card.scope, path); });
  }
  if (auto objection = object_to_strays(card, card.scope.strays(untracked), "rm")) {
    objection->message += ", which git neither tracks nor ignores";
    throw std::move(*objection);
  }
  return {content_tree(git, untracked), untracked};
}

}  // namespace okstra
