/* global document */
import { share } from './share.js';

function answer({ total, people }) {
  try {
    const cents = share(Math.round(total.valueAsNumber * 100), people.valueAsNumber);
    return `Each pays ${(cents / 100).toFixed(2)}`;
  } catch (error) {
    return error.message;
  }
}

document.querySelector('form').addEventListener('submit', (event) => {
  event.preventDefault();
  document.querySelector('#share').textContent = answer(event.target.elements);
});
