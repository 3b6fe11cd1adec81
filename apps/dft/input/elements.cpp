#include "dft/input/elements.h"

#include <algorithm>
#include <cctype>
#include <vector>

#include "common/text.h"

namespace dft {
namespace {

const std::vector<std::string_view>& symbols() {
  static const std::vector<std::string_view> table = app::split_words(
      "H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se "
      "Br Kr Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb "
      "Dy Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am Cm "
      "Bk Cf Es Fm Md No Lr Rf Db Sg Bh Hs Mt Ds Rg Cn Nh Fl Mc Lv Ts Og");
  return table;
}

}  // namespace

std::optional<int> parse_element(std::string_view word) {
  std::optional<double> number = app::parse_real(word);
  std::string_view letters = word.substr(0, word.find_last_not_of("0123456789") + 1);
  auto lower = [](unsigned char letter) { return std::tolower(letter); };
  for (int element = 1; std::string_view symbol : symbols()) {
    if (number ? *number == element : std::ranges::equal(letters, symbol, {}, lower, lower)) {
      return element;
    }
    ++element;
  }
  return std::nullopt;
}

std::string_view element_symbol(int atomic_number) { return symbols().at(atomic_number - 1); }

}  // namespace dft
