package io.starwright.ops.docs;

import static java.util.Objects.requireNonNull;

import io.starwright.ops.docs.Diagram.Box;
import io.starwright.ops.docs.Diagram.Line;
import io.starwright.warehouse.dictionary.StarTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Places a star's tables in stacks: facts in the middle, their dimensions to the left and right,
 * and outriggers and bridges outside those. So a line only ever runs in the gap beside a stack, and
 * never crosses a box.
 */
final class DiagramLayout {

  /** How far a line between two boxes of one stack bends out. */
  static final int LOOP = 48;

  private static final int SWEEPS = 6;

  private final List<Box> boxes;
  private final List<Line> lines;
  private final int gap;
  private final int alleys;
  private final NavigableMap<Integer, List<Box>> stacks = new TreeMap<>();

  DiagramLayout(List<Box> boxes, List<Line> lines, boolean isOutline) {
    this.boxes = boxes;
    this.lines = lines;
    this.gap = isOutline ? 12 : 22;
    this.alleys = isOutline ? 560 : 300;
  }

  /** Sets the place of each box, and gives those of a stack one width. */
  void place() {
    fillStacks();
    stacks.values().forEach(stack -> settle(stack, box -> 0));
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
      // From the facts outwards, each stack follows the one before; then the facts follow theirs.
      for (int side : List.of(-1, 1)) {
        follow(stack(side), stack(0));
        follow(stack(2 * side), stack(side));
      }
      follow(stack(0), Stream.concat(stack(-1).stream(), stack(1).stream()).toList());
    }
    int top = boxes.stream().mapToInt(box -> box.y).min().orElse(0);
    int x = 0;
    int alley = alleys / (stacks.size() > 3 ? 3 : 2);
    for (Map.Entry<Integer, List<Box>> stack : stacks.entrySet()) {
      int width = stack.getValue().stream().mapToInt(box -> box.width).max().orElseThrow();
      for (Box box : stack.getValue()) {
        box.x = x;
        box.y += Diagram.MARGIN - top;
        box.width = width;
      }
      x += width + (stack.getKey() == -1 || stack.getKey() == 0 ? alley : LOOP + 24);
    }
  }

  private List<Box> stack(int side) {
    return stacks.getOrDefault(side, new ArrayList<>());
  }

  /** Tables that join each other go to one side, the one that is shorter so far. */
  private void fillStacks() {
    List<Box> facts = boxes.stream().filter(DiagramLayout::isFact).toList();
    facts.forEach(fact -> add(0, fact));
    Set<Box> inner = new LinkedHashSet<>(neighbours(facts));
    Set<Box> done = new HashSet<>(facts);
    for (Box start : Stream.concat(inner.stream(), boxes.stream()).toList()) {
      if (!done.contains(start)) {
        int side = heightOf(stack(-1)) <= heightOf(stack(1)) ? -1 : 1;
        List<Box> group = groupOf(start);
        for (Box box : group) {
          add(inner.contains(box) || box == start ? side : 2 * side, box);
        }
        done.addAll(group);
      }
    }
  }

  private void add(int side, Box box) {
    stacks.computeIfAbsent(side, _ -> new ArrayList<>()).add(box);
  }

  /** A box, then those that it joins, and so on, without passing through a fact. */
  private List<Box> groupOf(Box first) {
    List<Box> group = new ArrayList<>(List.of(first));
    for (int i = 0; i < group.size(); i++) {
      for (Box box : neighbours(List.of(group.get(i)))) {
        if (!isFact(box) && !group.contains(box)) {
          group.add(box);
        }
      }
    }
    return group;
  }

  private List<Box> neighbours(List<Box> some) {
    return lines.stream()
        .flatMap(line ->
            Stream.concat(
                Stream.of(line.to()).filter(_ -> some.contains(line.from())),
                Stream.of(line.from()).filter(_ -> some.contains(line.to()))))
        .toList();
  }

  private static boolean isFact(Box box) {
    return box.table.kind() == StarTable.Kind.FACT;
  }

  private static int heightOf(List<Box> stack) {
    return stack.stream().mapToInt(Box::height).sum();
  }

  /** Orders a stack by where its lines come from, so that few cross, and moves it near them. */
  private void follow(List<Box> stack, List<Box> leaders) {
    Map<Box, Double> order = new HashMap<>();
    Map<Box, Double> wanted = new HashMap<>();
    for (Box box : stack) {
      DoubleSummaryStatistics ends = new DoubleSummaryStatistics();
      DoubleSummaryStatistics middles = new DoubleSummaryStatistics();
      for (Line line : lines) {
        Box other = line.from() == box ? line.to() : line.to() == box ? line.from() : box;
        if (leaders.contains(other)) {
          ends.accept(
              other.heightOf(other == line.to() ? line.join().key() : line.join().column()));
          middles.accept(other.y + other.height() / 2.0);
        }
      }
      if (ends.getCount() > 0) {
        order.put(box, ends.getAverage());
        wanted.put(box, middles.getAverage());
      } else {
        // The next link of a chain goes just below the one before, and a loner goes last.
        Optional<Box> before =
            neighbours(List.of(box)).stream().filter(order::containsKey).findFirst();
        order.put(box, before.map(order::get).orElse(Double.MAX_VALUE));
        wanted.put(box, before.map(wanted::get).orElse(box.y + box.height() / 2.0));
      }
    }
    stack.sort(Comparator.comparing(box -> requireNonNull(order.get(box))));
    settle(stack, box -> requireNonNull(wanted.get(box)));
  }

  /**
   * Puts the middle of each box as near a wanted height as its order allows. Boxes that would
   * overlap move as one run, to the mean of their wishes.
   */
  private void settle(List<Box> stack, ToDoubleFunction<Box> wanted) {
    Deque<DoubleSummaryStatistics> runs = new ArrayDeque<>();
    int offset = 0;
    for (Box box : stack) {
      DoubleSummaryStatistics run = new DoubleSummaryStatistics();
      run.accept(wanted.applyAsDouble(box) - box.height() / 2.0 - offset);
      while (!runs.isEmpty() && runs.getLast().getAverage() > run.getAverage()) {
        run.combine(runs.removeLast());
      }
      runs.add(run);
      offset += box.height() + gap;
    }
    Iterator<Box> next = stack.iterator();
    offset = 0;
    for (DoubleSummaryStatistics run : runs) {
      for (long i = 0; i < run.getCount(); i++) {
        Box box = next.next();
        box.y = (int) Math.round(run.getAverage()) + offset;
        offset += box.height() + gap;
      }
    }
  }
}
