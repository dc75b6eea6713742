import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Select } from "@/components/Select";
import { including, useWorks } from "@/records/described/kinds";

import { ANY_WORK, type Pair } from "../settings";
import { useValueInWords } from "../useValueInWords";

interface Props {
  label: string;
  pairs: Pair[];
  offersAny: boolean;
  onChange: (pairs: Pair[]) => void;
}

export function ClashFields({ label, pairs, offersAny, onChange }: Props): ReactElement {
  const { t } = useTranslation();
  const inWords = useValueInWords();
  const options = including(useWorks(), ...pairs.flat(), ...(offersAny ? [ANY_WORK] : [])).map(
    ({ value }) => ({ value, label: inWords(value) }),
  );
  const first = options[0]?.value ?? "";
  const put = (index: number, pair: Pair): void =>
    onChange(pairs.map((old, place) => (place === index ? pair : old)));

  return (
    <fieldset className="clashes stack tight">
      <legend>{label}</legend>
      {pairs.map(([one, other], index) => (
        <div key={index} className="row" role="group" aria-label={inWords([[one, other]])}>
          <Select
            inline
            label={t("bundles.settings.clash.one")}
            value={one}
            options={options}
            onChange={(picked) => put(index, [picked, other])}
          />
          <Select
            inline
            label={t("bundles.settings.clash.other")}
            value={other}
            options={options}
            onChange={(picked) => put(index, [one, picked])}
          />
          <Button
            variant="link"
            onPress={() => onChange(pairs.filter((_, place) => place !== index))}
          >
            {t("bundles.settings.clash.remove")}
          </Button>
        </div>
      ))}
      <div>
        <Button variant="link" onPress={() => onChange([...pairs, [first, first]])}>
          {t("bundles.settings.clash.add")}
        </Button>
      </div>
    </fieldset>
  );
}
