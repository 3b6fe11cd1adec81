// Commands that lay out space: the lattice, regions and the box.

#include "md/commands/commands.h"

namespace md {
namespace {

void lattice(Simulation& simulation, Arguments& arguments) {
  const std::string style = arguments.word("the style");
  const double scale = arguments.positive("the scale");
  Lattice lattice = Lattice::make(style, scale, simulation.system.units->are_reduced());
  while (!arguments.empty()) {
    if (arguments.take("origin")) {
      lattice.origin = arguments.vector("the origin");
      if (!Box{{}, {1, 1, 1}}.contains(lattice.origin))
        fail("the origin must be from 0 to below 1");
    } else if (arguments.take("orient")) {
      // Many scripts spell out the default.
      const int axis = arguments.choice("the axis", {"x", "y", "z"});
      const Vec3 direction = arguments.vector("the direction");
      if (direction[axis] != 1 || dot(direction, direction) != 1)
        reject("a rotated lattice is not supported");
    } else {
      arguments.unsupported();
    }
  }
  simulation.lattice = lattice;
  const Vec3 spacing = lattice.spacing();
  simulation.session.log.line("Lattice spacing in x,y,z = {:.8g} {:.8g} {:.8g}", spacing.x,
                              spacing.y, spacing.z);
}

/// Reads the numbers of a region's shape, in the units that its later keywords choose.
class ShapeReader {
 public:
  ShapeReader(const Simulation& simulation, Arguments numbers, Vec3 unit)
      : simulation_(simulation), numbers_(std::move(numbers)), unit_(unit) {}

  Region block() {
    Box bounds{};
    for (int axis = 0; axis < 3; ++axis)
      std::tie(bounds.low[axis], bounds.high[axis]) = extent(axis);
    return block_region(bounds);
  }

  Region sphere() {
    const Vec3 center = unit_ * numbers_.vector("the center");
    return sphere_region(center, unit_.x * numbers_.not_negative("the radius"));
  }

  Region cylinder() {
    const int axis = numbers_.choice("the axis", {"x", "y", "z"});
    Vec3 center{};
    for (int other = 0; other < 3; ++other) {
      if (other != axis) center[other] = unit_[other] * numbers_.real("the center");
    }
    const double radius = unit_[axis == 0 ? 1 : 0] * numbers_.not_negative("the radius");
    const auto [low, high] = extent(axis);
    return cylinder_region(axis, center, radius, low, high);
  }

  std::vector<Region> parts() {
    std::vector<Region> parts;
    for (const std::string& id : numbers_.rest()) parts.push_back(simulation_.region(id));
    return parts;
  }

 private:
  std::pair<double, double> extent(int axis) {
    auto bound = [&](double infinity, double edge) {
      if (numbers_.take("INF")) return infinity;
      if (!numbers_.take("EDGE")) return unit_[axis] * numbers_.real("a bound");
      simulation_.require_box();
      return edge;
    };
    const Box& box = simulation_.system.box;
    const std::pair<double, double> bounds{bound(-kFar, box.low[axis]),
                                           bound(kFar, box.high[axis])};
    if (bounds.first > bounds.second) fail("the lower bound in {} is above the upper", "xyz"[axis]);
    return bounds;
  }

  const Simulation& simulation_;
  Arguments numbers_;
  Vec3 unit_;
};

void region(Simulation& simulation, Arguments& arguments) {
  const std::string id = arguments.word("the region's ID");
  if (arguments.take("delete")) {
    simulation.region(id);
    simulation.regions.erase(id);
    return;
  }
  enum Style { Block, Sphere, Cylinder, Union, Intersect };
  const auto style =
      Style(arguments.choice("the style", {"block", "sphere", "cylinder", "union", "intersect"}));
  std::vector<std::string> numbers;
  int64_t count = style == Sphere ? 4
                  : style < Union ? 6
                                  : arguments.integer("the number of regions", 2);
  while (count-- > 0) numbers.push_back(arguments.word("a value"));

  Vec3 unit = simulation.lattice.spacing();
  bool is_outside = false;
  while (!arguments.empty()) {
    if (arguments.take("units")) {
      unit = simulation.parse_units(arguments);
    } else if (arguments.take("side")) {
      is_outside = arguments.choice("the side", {"in", "out"}) == 1;
    } else {
      arguments.unsupported();
    }
  }

  ShapeReader reader(simulation, Arguments(numbers), unit);
  const Region shape = style == Block      ? reader.block()
                       : style == Sphere   ? reader.sphere()
                       : style == Cylinder ? reader.cylinder()
                       : style == Union    ? union_of(reader.parts())
                                           : intersection_of(reader.parts());
  if (!simulation.regions.emplace(id, is_outside ? outside_of(shape) : shape).second) {
    fail("the region '{}' exists already", id);
  }
}

void create_box(Simulation& simulation, Arguments& arguments) {
  const int types = arguments.integer("the number of atom types", 1, kMostTypes);
  const Box box = simulation.region(arguments.word("the region")).bounds;
  simulation.system.create_box(box, types);
  simulation.session.log.line(
      "Created orthogonal box = ({:.8g} {:.8g} {:.8g}) to ({:.8g} {:.8g} {:.8g})", box.low.x,
      box.low.y, box.low.z, box.high.x, box.high.y, box.high.z);
}

void replicate(Simulation& simulation, Arguments& arguments) {
  System& system = simulation.system;
  Int3 copies{};
  for (int axis = 0; axis < 3; ++axis) copies[axis] = arguments.integer("the number of copies", 1);
  const int highest_id = system.atoms.empty() ? 1 : system.atoms.back().identity.id;
  if (double(copies.x) * copies.y * copies.z * highest_id > kMostAtoms)
    fail("that is too many atoms");

  const Box small = system.box;
  const std::vector<Atom> originals = std::exchange(system.atoms, {});
  system.box.high = small.low + to_real(copies) * small.lengths();
  for (int copy = 0; copy < copies.x * copies.y * copies.z; ++copy) {
    const Int3 place{copy % copies.x, copy / copies.x % copies.y, copy / copies.x / copies.y};
    for (Atom atom : originals) {
      atom.position = small.unwrapped(atom) + to_real(place) * small.lengths();
      atom.identity = {atom.identity.id + copy * highest_id, {}};
      system.atoms.push_back(atom);
    }
  }
  system.wrap_atoms();
  simulation.session.log.line("Replicated to {} atoms", system.atoms.size());
}

}  // namespace

std::vector<Command> geometry_commands() {
  return {{"lattice", lattice},
          {"region", region},
          {"create_box", create_box},
          {"replicate", replicate, Command::Needs::Box}};
}

}  // namespace md
