// An atom and the periodic box, as both the host and the device see them.
#pragma once

#include <cmath>

#include "md/model/vector.h"

namespace md {

/// One bit for each group that an atom is in.
using Groups = unsigned;
constexpr Groups kAllAtoms = 1;

struct alignas(8) Kind {
  int type;  ///< From 0, whereas scripts and files count from 1.
  Groups groups;
};

struct alignas(16) Identity {
  int id;
  Int3 image;  ///< How many times the atom has crossed the box.
};

struct Atom {
  Vec3 position;
  Vec3 velocity;
  Kind kind;
  Identity identity;

  bool is_in(Groups group) const { return kind.groups & group; }
};

struct Box {
  Vec3 low, high;

  MD_ANYWHERE Vec3 lengths() const { return high - low; }
  double volume() const { return lengths().x * lengths().y * lengths().z; }

  MD_ANYWHERE bool contains(Vec3 position) const {
    return position.x >= low.x && position.x < high.x && position.y >= low.y &&
           position.y < high.y && position.z >= low.z && position.z < high.z;
  }

  /// Brings `position` into [low, high), and counts the crossings in `image`.
  MD_ANYWHERE void wrap(Vec3& position, Int3& image) const {
    wrap(position.x, image.x, low.x, high.x);
    wrap(position.y, image.y, low.y, high.y);
    wrap(position.z, image.z, low.z, high.z);
  }

  Vec3 unwrapped(const Atom& atom) const {
    return atom.position + to_real(atom.identity.image) * lengths();
  }

  /// The shortest of the periodic images of a displacement.
  Vec3 nearest_image(Vec3 displacement) const {
    for (int axis = 0; axis < 3; ++axis) {
      displacement[axis] = std::remainder(displacement[axis], lengths()[axis]);
    }
    return displacement;
  }

 private:
  MD_ANYWHERE static void wrap(double& coordinate, int& image, double low, double high) {
    if (coordinate >= low && coordinate < high) return;
    double crossings = floor((coordinate - low) / (high - low));
    coordinate = fmax(low, coordinate - crossings * (high - low));
    image += int(crossings);
    if (coordinate >= high) {  // By rounding.
      coordinate = low;
      ++image;
    }
  }
};

}  // namespace md
