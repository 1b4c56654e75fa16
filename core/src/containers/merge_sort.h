// A stable merge sort that finds the runs already in its input, merges them in the order of Munro and Wild's
// powersort, and gallops when one run keeps winning.
//
// An order has `bool less(a, b)` and `bool failed()`. Whatever it answers, the elements end up as a permutation of what
// they were. So an order that fails just says no from then on, and the merge in hand needs no error path.
#pragma once

#include <algorithm>
#include <iterator>

#include "pycore/value.h"

namespace pycore::sorting {

// Inputs no longer than this are sorted by insertion, and need no scratch space.
inline constexpr Index longest_unmerged = 63;

template <class Element, class Order>
class MergeSort {
public:
    // `scratch` has room for half of the elements.
    MergeSort(std::span<Element> elements, Element* scratch, Order& order)
        : elements_{elements.data()}, count_{static_cast<Index>(elements.size())}, scratch_{scratch}, order_{order} {}

    void run() {
        Index shortest = shortest_run();
        for (Index start = 0; start < count_ && !order_.failed();) {
            Element* first = elements_ + start;
            Index natural = take_run(first, count_ - start);
            Index length = std::max(natural, std::min(shortest, count_ - start));
            insert_rest(first, natural, length);
            push({start, length, 0});
            start += length;
        }
        while (depth_ > 1) {
            bool merge_lower = depth_ > 2 && pending_[depth_ - 3].length < pending_[depth_ - 1].length;
            merge_pending(depth_ - (merge_lower ? 3 : 2));
        }
    }

private:
    struct Run {
        Index start;
        Index length;
        int power;  // The depth, in an ideal merge tree, of the boundary after it.
    };
    static constexpr Index worthwhile_gallop = 7;

    // Chosen so that the number of runs is a power of two, or just under one.
    Index shortest_run() const {
        Index length = count_;
        Index rounding = 0;
        for (; length > longest_unmerged; length >>= 1)
            rounding |= length & 1;
        return length + rounding;
    }

    Index extend_ascending(const Element* first, Index length, Index available) {
        while (length < available && !order_.less(first[length], first[length - 1]))
            ++length;
        return length;
    }

    // Gives the length of the run at `first`, after turning it round if it descends.
    Index take_run(Element* first, Index available) {
        Index length = extend_ascending(first, 1, available);
        if (length == available || (length > 1 && order_.less(first[0], first[length - 1])))
            return length;
        // Each group of equal elements is reversed twice, which keeps its order.
        std::reverse(first, first + length);
        Index group = length++;
        for (; length < available; ++length) {
            if (order_.less(first[length], first[length - 1])) {
                std::reverse(first + group, first + length);
                group = length;
            } else if (order_.less(first[length - 1], first[length]) || order_.failed()) {
                break;
            }
        }
        if (order_.failed())
            return length;
        std::reverse(first + group, first + length);
        std::reverse(first, first + length);
        return extend_ascending(first, length, available);
    }

    void insert_rest(Element* first, Index sorted, Index length) {
        for (Element* next = first + sorted; next < first + length; ++next) {
            Element element = *next;
            Element* place =
                std::partition_point(first, next, [&](const Element& other) { return !order_.less(element, other); });
            if (order_.failed())
                return;
            std::copy_backward(place, next, next + 1);
            *place = element;
        }
    }

    // The first binary digit at which the two runs' midpoints, as fractions of the whole, differ.
    int boundary_power(const Run& left, const Run& right) const {
        auto midpoint = [&](const Run& run) {
            return static_cast<uint64_t>((static_cast<unsigned __int128>(run.start * 2 + run.length) << 63) / count_);
        };
        return __builtin_clzll(midpoint(left) ^ midpoint(right)) + 1;
    }

    void push(Run run) {
        if (depth_ > 0) {
            int power = boundary_power(pending_[depth_ - 1], run);
            while (depth_ > 1 && pending_[depth_ - 2].power > power)
                merge_pending(depth_ - 2);
            pending_[depth_ - 1].power = power;
        }
        pending_[depth_++] = run;
    }

    // How many elements at the start satisfy `holds`, found in time logarithmic in the answer.
    template <class Iterator, class Predicate>
    static Index gallop(Iterator first, Index count, Predicate holds) {
        Index known = 0;
        Index probe = 0;
        for (; probe < count && holds(first[probe]); probe = probe * 2 + 1)
            known = probe + 1;
        return std::partition_point(first + known, first + std::min(probe, count), holds) - first;
    }

    void merge_pending(int which) {
        Element* first = elements_ + pending_[which].start;
        Element* middle = first + pending_[which].length;
        Element* last = middle + pending_[which + 1].length;
        pending_[which].length = last - first;
        std::copy(pending_ + which + 2, pending_ + depth_--, pending_ + which + 1);

        // Both ends may be in place already.
        using Backwards = std::reverse_iterator<Element*>;
        first += gallop(first, middle - first, [&](const Element& element) { return !order_.less(*middle, element); });
        if (first == middle)
            return;
        last -= gallop(Backwards{last}, last - middle,
                       [&](const Element& element) { return !order_.less(element, middle[-1]); });
        if (last == middle)
            return;
        if (middle - first <= last - middle)
            merge(first, middle, last, [&](const Element& a, const Element& b) { return order_.less(a, b); });
        else
            merge(Backwards{last}, Backwards{middle}, Backwards{first},
                  [&](const Element& a, const Element& b) { return order_.less(b, a); });
    }

    // The second run's first element is known to come first, and the first run's last to come last.
    template <class Iterator, class Less>
    void merge(Iterator out, Iterator right, Iterator right_end, Less less) {
        Element* left = scratch_;
        Element* left_last = std::copy(out, right, scratch_) - 1;
        auto is_done = [&] { return left >= left_last || right == right_end; };
        *out++ = *right++;
        while (!is_done()) {
            for (Index left_wins = 0, right_wins = 0; !is_done() && (left_wins | right_wins) < gallop_threshold_;) {
                bool takes_right = less(*right, *left);
                *out++ = takes_right ? *right : *left;
                right += takes_right;
                left += !takes_right;
                right_wins = takes_right ? right_wins + 1 : 0;
                left_wins = takes_right ? 0 : left_wins + 1;
            }
            for (++gallop_threshold_; !is_done();) {
                gallop_threshold_ -= gallop_threshold_ > 1;
                Index from_left =
                    gallop(left, left_last + 1 - left, [&](const Element& element) { return !less(*right, element); });
                out = std::copy_n(left, from_left, out);
                left += from_left;
                if (is_done())
                    break;
                *out++ = *right++;
                Index from_right =
                    gallop(right, right_end - right, [&](const Element& element) { return less(element, *left); });
                out = std::copy(right, right + from_right, out);
                right += from_right;
                *out++ = *left++;
                if (from_left < worthwhile_gallop && from_right < worthwhile_gallop) {
                    ++gallop_threshold_;
                    break;
                }
            }
        }
        if (left <= left_last)
            std::copy(left, left_last + 1, std::copy(right, right_end, out));
    }

    Element* elements_;
    Index count_;
    Element* scratch_;
    Order& order_;
    Index gallop_threshold_ = worthwhile_gallop;
    int depth_ = 0;
    Run pending_[66];  // Their powers rise strictly.
};

}  // namespace pycore::sorting
