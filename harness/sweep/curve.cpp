#include "harness/sweep/curve.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "harness/sweep/error.hpp"
#include "references/op_table.hpp"

namespace glparity::sweeps {

using numeric::Number;
using references::Ball;
using references::Op;

namespace {

constexpr std::uint32_t longest_piece = 1U << 17;
/// A fit takes about a dozen evaluations, so fewer inputs than this are cheaper one by one.
constexpr std::uint32_t shortest_piece = 64;
constexpr std::uint32_t longest_pause = 1024;

std::optional<Op> periodic_operation(const Question& question) {
  const std::optional<Op> op = question.exact.sole_operation();
  return question.axes.size() == 1 && (op == Op::sin || op == Op::cos || op == Op::tan) ? op : std::nullopt;
}

/// These have no domain to check, and steps too close for polynomials in a dozen binades.
std::optional<Op> rounding_operation(const Question& question) {
  const std::optional<Op> op = question.exact.sole_operation();
  const bool is_stepwise = op && info_of(*op).is(references::OpInfo::stepwise);
  return question.axes.size() == 1 && is_stepwise ? op : std::nullopt;
}

}  // namespace

Curve::Curve(const Question& question, const Grid& grid)
    : grid_(grid),
      exact_(question.exact),
      periodic_(periodic_operation(question)),
      rounding_(rounding_operation(question)) {}

void Curve::trace(std::size_t part, Run run, Visit visit) {
  run_ = run;
  const Arguments first(grid_.axes(), grid_.point(grid_.pattern(part, run.offset)));
  const Arguments second(grid_.axes(), grid_.point(grid_.pattern(part, run.offset + (run.count > 1 ? 1 : 0))));
  arguments_.assign(first.begin(), first.end());
  start_ = arguments_.back().to_double();
  step_ = run.count > 1 ? second.end()[-1].to_double() - start_ : 0;
  if (is_undefined()) return emit({Tile::Kind::undefined, run.offset, run.count}, visit);
  const bool has_close_steps = rounding_ && std::fabs(start_) >= 0x1p13 && std::fabs(start_) < 0x1p23;
  if (has_close_steps || (periodic_ && std::fabs(step_) > 0x1p-20)) return list(run.offset, run.count, visit);

  // Pieces halve until they fit, and now and then try to double. Where none fits, the pauses between tries grow.
  std::uint32_t size = std::min(std::bit_ceil(run.count), longest_piece);
  std::uint32_t pause = shortest_piece;
  for (std::uint32_t done = 0; done < run.count;) {
    const std::uint32_t count = std::min(size, run.count - done);
    const std::optional<Tile> piece = count < shortest_piece ? std::nullopt : fit(run.offset + done, count);
    if (piece) {
      emit(*piece, visit);
      done += count;
      pause = shortest_piece;
      if (done % (8 * size) == 0 && size < longest_piece) size *= 2;
    } else if (count > shortest_piece) {
      size /= 2;
    } else {
      const std::uint32_t listed = std::min(pause, run.count - done);
      list(run.offset + done, listed, visit);
      done += listed;
      pause = std::min(2 * pause, longest_pause);
    }
  }
}

/// GLSL promises nothing at NaN, nor at a subnormal if it promises nothing at the 0 that a driver may take it for.
bool Curve::is_undefined() {
  if (std::ranges::any_of(arguments_, [](Number number) { return std::isnan(number.to_double()); })) return true;
  const std::array zero{Number::of(start_ * 0)};
  return arguments_.size() == 1 && std::fabs(start_) < numeric::binary32.min_normal() &&
         std::isnan(exact_.approximate(zero)[0]);
}

double Curve::value_at(double offset) {
  if (step_ != 0) arguments_.back() = Number::of(input(offset));
  return exact_.approximate(arguments_).front();
}

std::optional<Tile> Curve::fit(std::uint32_t offset, std::uint32_t count) {
  const double reach = (count - 1) / 2.0;
  std::array<Ball, 2> balls{Ball(arguments_.front())};
  Ball& varying = balls.at(arguments_.size() - 1) = {input(offset + reach), std::fabs(reach * step_)};
  varying.whole = std::fabs(start_) >= 0x1p23;
  const std::span<const Ball> enclosure = exact_.enclose({balls.data(), arguments_.size()});
  if (enclosure.empty()) return std::nullopt;

  const Ball ball = enclosure.front();
  Tile piece{Tile::Kind::flat,
             offset,
             count,
             {.centre = offset + reach, .coefficients = {ball.middle}, .degree = 1},
             std::max(std::fabs(ball.middle) - ball.radius, 0.0),
             std::fabs(ball.middle) + ball.radius};
  if (std::isnan(ball.middle)) return Tile{Tile::Kind::undefined, offset, count};
  if (piece.least >= 0x1p128) {
    return Tile{.kind = Tile::Kind::overflowing, .offset = offset, .count = count, .least = ball.middle};
  }
  // The coefficients have the precision of the largest value, which must do for the smallest.
  const double least_ulp = numeric::binary32.ulp(piece.least);
  if (!(piece.largest <= least_ulp * 0x1p27)) return std::nullopt;
  const std::optional<double> ulp = common_ulp(piece);
  if (!ulp && count > tile_size) return std::nullopt;
  const double allowed_error = least_ulp * resolution / 8;
  if (ball.radius > allowed_error && !interpolate(piece, allowed_error)) return std::nullopt;
  piece.kind = ulp ? Tile::Kind::flat : Tile::Kind::listed;
  piece.ulp = ulp.value_or(0);
  return piece;
}

/// Through five equally spaced values, and checked where the error of such a polynomial peaks.
bool Curve::interpolate(Tile& piece, double allowed_error) {
  Polynomial& polynomial = piece.polynomial;
  const double reach = polynomial.centre - piece.offset;
  const auto at = [&](double t) { return value_at(polynomial.centre + (t * reach)); };
  const double middle = at(0);
  const std::array<double, 4> rises{at(-1) - middle, at(-0.5) - middle, at(0.5) - middle, at(1) - middle};
  const double outer_even = (rises[3] + rises[0]) / 2;
  const double inner_even = (rises[2] + rises[1]) / 2;
  const double outer_odd = (rises[3] - rises[0]) / 2;
  const double inner_odd = (rises[2] - rises[1]) / 2;
  std::array<double, 5>& c = polynomial.coefficients;
  c = {middle, ((8 * inner_odd) - outer_odd) / 3, ((16 * inner_even) - outer_even) / 3,
       ((4 * outer_odd) - (8 * inner_odd)) / 3, ((4 * outer_even) - (16 * inner_even)) / 3};

  const double beyond_square = std::fabs(c[3]) + std::fabs(c[4]);
  polynomial.degree = beyond_square > allowed_error / 2 ? 4 : std::fabs(c[2]) > allowed_error / 2 ? 2 : 1;
  double power = 1;
  for (int k = 1; k <= 4; ++k) c.at(k) = k <= polynomial.degree ? c.at(k) / (power *= reach) : 0;
  return std::ranges::all_of(std::array{-0.8125, 0.8125}, [&](double t) {
    return std::fabs(polynomial(polynomial.centre + (t * reach)) - at(t)) <= allowed_error;
  });
}

std::optional<double> Curve::common_ulp(const Tile& piece) {
  if (piece.largest > numeric::binary32.max() ||
      (piece.least < numeric::binary32.min_normal()) != (piece.largest < numeric::binary32.min_normal()))
    return std::nullopt;
  const double ulp = numeric::binary32.ulp(piece.least);
  if (ulp == numeric::binary32.ulp(piece.largest)) return ulp;
  if (piece.largest - piece.least > ulp * resolution) return std::nullopt;
  // Doubles cannot tell on which side of 1 the exponential of a tiny number is.
  const auto ulp_at = [this](std::uint32_t offset) {
    arguments_.back() = Number::of(input(offset));
    return exact_of(exact_.real(arguments_).front()).ulp(numeric::binary32);
  };
  const double first = ulp_at(piece.offset);
  return first == ulp_at(piece.offset + piece.count - 1) ? std::optional(first) : std::nullopt;
}

void Curve::emit(const Tile& piece, Visit visit) {
  Tile tile = piece;
  tile.values = values_.data();
  for (const std::uint32_t end = piece.offset + piece.count; tile.offset < end; tile.offset += tile_size) {
    tile.count = std::min(tile_size, end - tile.offset);
    if (tile.kind == Tile::Kind::listed) {
      for (std::uint32_t i = 0; i < tile.count; ++i) values_[i] = tile.polynomial(tile.offset + i);
    }
    visit(tile);
  }
}

void Curve::list(std::uint32_t offset, std::uint32_t count, Visit visit) {
  for (const std::uint32_t end = offset + count; offset < end; offset += tile_size) {
    const Tile tile{.offset = offset, .count = std::min(tile_size, end - offset), .values = values_.data()};
    if (periodic_ && tile.count > shortest_piece) {
      add_angles(offset, tile.count);
    } else if (rounding_ && std::isfinite(start_)) {
      for (std::uint32_t i = 0; i < tile.count; ++i)
        values_[i] = references::exact(*rounding_, Ball(input(offset + i)))->middle;
    } else {
      for (std::uint32_t i = 0; i < tile.count; ++i) values_[i] = value_at(offset + i);
    }
    visit(tile);
  }
}

void Curve::add_angles(std::uint32_t offset, std::uint32_t count) {
  if (table_step_ != step_) {
    for (std::uint32_t i = 0; i < tile_size; ++i) sincos(i * step_, &sines_[i], &cosines_[i]);
    table_step_ = step_;
  }
  // The sums are good to 2^-51 absolute, which is not `resolution` near a zero.
  constexpr double small = 0x1p-9;
  std::array<std::uint32_t, tile_size> small_at;
  const auto fill = [&](Doubles& out, double a, double b, double (*function)(double)) {
    const std::size_t found = rotate(a, b, cosines_.data(), sines_.data(), {out.data(), count}, small, small_at.data());
    for (std::size_t i = 0; i < found; ++i) out[small_at[i]] = function(input(offset + small_at[i]));
  };
  double sine = 0;
  double cosine = 0;
  sincos(input(offset), &sine, &cosine);
  if (periodic_ != Op::cos) fill(values_, sine, cosine, std::sin);
  if (periodic_ != Op::sin) fill(periodic_ == Op::cos ? values_ : divisors_, cosine, -sine, std::cos);
  if (periodic_ == Op::tan) std::ranges::transform(values_, divisors_, values_.begin(), std::divides());
}

}  // namespace glparity::sweeps
