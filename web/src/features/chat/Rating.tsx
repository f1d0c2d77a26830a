import { Star } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { useMutation } from "@/api/hooks";
import { RateMutation, type TurnFragment } from "./api.gen";
import { changing } from "./changes";
import classes from "./thread.module.css";
import { useWords } from "./words";

const LowRating = lazy(() => import("./LowRating"));
const LOW_STARS = 2;

export function Rating({ turn }: { turn: TurnFragment }) {
  const t = useWords();
  const [low, setLow] = useState<number | null>(null);
  const rate = useMutation(RateMutation, changing);
  const given = low ?? (rate.isPending ? rate.variables.stars : turn.rating?.stars) ?? 0;
  const choose = (stars: number) =>
    stars <= LOW_STARS ? setLow(stars) : rate.mutate({ id: turn.id, stars, reason: "", share: false });
  return (
    <>
      <fieldset className={classes.stars} aria-label={t.rate}>
        {[1, 2, 3, 4, 5].map((stars) => (
          <button
            key={stars}
            type="button"
            aria-label={t.stars(stars)}
            aria-pressed={stars === given}
            data-lit={stars <= given || undefined}
            onClick={() => choose(stars)}
          >
            <Star size={15} />
          </button>
        ))}
      </fieldset>
      <Suspense>{low && <LowRating turn={turn} stars={low} onClose={() => setLow(null)} />}</Suspense>
    </>
  );
}
