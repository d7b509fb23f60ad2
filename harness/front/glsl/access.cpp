#include "harness/front/glsl/access.hpp"

namespace glparity::glsl {
namespace {

using namespace glslang;

class AccessFinder final : public TIntermTraverser {
 public:
  explicit AccessFinder(const AccessVisitor& visit) : visit_(visit) {}

  void visitSymbol(TIntermSymbol* node) override { use(*node, true, false); }

  bool visitBinary(TVisit /*when*/, TIntermBinary* node) override {
    if (is_selection(node->getOp())) {
      use(*node, true, false);
      return false;
    }
    if (!node->modifiesState()) return true;
    use(*node->getLeft(), node->getOp() != EOpAssign, true);
    node->getRight()->traverse(this);
    return false;
  }

  bool visitUnary(TVisit /*when*/, TIntermUnary* node) override {
    use(*node->getOperand(), true, node->modifiesState() || node->getOperand()->getType().isAtomic());
    return false;
  }

  bool visitAggregate(TVisit /*when*/, TIntermAggregate* node) override {
    const TOperator op = node->getOp();
    if (op == EOpLinkerObjects || op == EOpParameters) return false;
    const TQualifierList& qualifiers = node->getQualifierList();
    for (std::size_t i = 0; i < node->getSequence().size(); ++i) {
      TIntermNode* const child = node->getSequence()[i];
      TIntermTyped* const argument = child == nullptr ? nullptr : child->getAsTyped();
      if (argument != nullptr && (argument->getType().isImage() || argument->getType().isAtomic())) {
        const bool only_reads = op == EOpImageLoad || argument->getQualifier().readonly;
        use(*argument, op != EOpImageStore && !argument->getQualifier().writeonly, !only_reads);
      } else if (argument != nullptr && i < qualifiers.size()) {
        use(*argument, qualifiers[i] != EvqOut, qualifiers[i] == EvqOut || qualifiers[i] == EvqInOut);
      } else if (child != nullptr) {
        child->traverse(this);
      }
    }
    return false;
  }

 private:
  void use(TIntermTyped& expression, bool read, bool written) {
    Access access{.read = read, .written = written};
    TIntermTyped* base = &expression;
    while (base->getAsBinaryNode() != nullptr && is_selection(base->getAsBinaryNode()->getOp())) {
      const TIntermBinary& selection = *base->getAsBinaryNode();
      base = selection.getLeft();
      if (selection.getOp() == EOpIndexDirectStruct) {
        access.member = selection.getRight()->getAsConstantUnion()->getConstArray()[0].getIConst();
      } else if (selection.getOp() == EOpIndexIndirect) {
        access.dynamic_array_index = access.dynamic_array_index || base->isArray();
        selection.getRight()->traverse(this);
      }
    }
    access.symbol = base->getAsSymbolNode();
    if (access.symbol != nullptr) {
      visit_(access);
    } else {
      base->traverse(this);
    }
  }

  const AccessVisitor& visit_;
};

}  // namespace

void for_each_access(const TIntermNode& node, const AccessVisitor& visit) {
  AccessFinder finder(visit);
  const_cast<TIntermNode&>(node).traverse(&finder);  // glslang has no const traversal
}

}  // namespace glparity::glsl
