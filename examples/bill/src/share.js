// In cents, rounded up so that the shares cover the bill.
export function share(cents, people) {
  if (!Number.isInteger(people) || people < 1) throw new RangeError('At least one person must pay');
  return Math.ceil(cents / people);
}
