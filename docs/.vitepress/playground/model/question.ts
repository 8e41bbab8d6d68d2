import { shallowRef, type ShallowRef } from 'vue';

type Question<Props, Answer> = Props & { onAnswer: (answer?: Answer) => void };

/** The props of a dialog while it is open, and the function that opens it and waits for its `answer` event. */
export function useQuestion<Props extends object, Answer>(): [
  ShallowRef<Question<Props, Answer> | undefined>,
  (props: Props) => Promise<Answer | undefined>,
] {
  const question = shallowRef<Question<Props, Answer>>();
  const ask = (props: Props): Promise<Answer | undefined> =>
    new Promise((resolve) => {
      const onAnswer = (answer?: Answer): void => {
        question.value = undefined;
        resolve(answer);
      };
      question.value = { ...props, onAnswer };
    });
  return [question, ask];
}
