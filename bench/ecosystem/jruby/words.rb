require 'json'

def tally(words)
  words.each_with_object(Hash.new(0)) { |word, counts| counts[word] += 1 }
end

words = (1..20_000).map { |number| (number * 7919 % 1009).to_s(26).tr('0-9', 'q-z') }
counts = words.each_slice(5000).map { |part| Thread.new { tally(part) } }.map(&:value)
total = counts.reduce { |sum, part| sum.merge(part) { |_, a, b| a + b } }
puts JSON.generate(java.util.TreeMap.new(total).first(5).to_h)
puts((1..40).inject(:*), total.keys.grep(/\A[aeiou]+\z/).size)
