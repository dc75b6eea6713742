import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Modal } from "@/components/Modal";
import { countFilters } from "@/records/search/filter";
import { FilterFields } from "@/records/search/FilterFields";

import { useComparing } from "./CompareProvider";

/** Which executions to decide again. */
export function Scope(): ReactElement {
  const { t } = useTranslation();
  const { filter, setFilter } = useComparing();
  const [choosing, setChoosing] = useState(false);
  const count = countFilters(filter);
  const close = (): void => setChoosing(false);

  return (
    <div className="row">
      {count === 0 ? (
        t("compare.scope.all")
      ) : (
        <strong>{t("compare.scope.filtered", { count })}</strong>
      )}
      <Button variant="link" onPress={() => setChoosing(true)}>
        {t("compare.scope.choose")}
      </Button>
      {choosing && (
        <Modal wide title={t("compare.scope.title")} onClose={close}>
          <div className="filters">
            <FilterFields
              filter={filter}
              onChange={(change) => setFilter({ ...filter, ...change })}
            />
          </div>
          <div className="row end padded">
            <Button isDisabled={count === 0} onPress={() => setFilter({})}>
              {t("history.filter.clear")}
            </Button>
            <Button variant="primary" onPress={close}>
              {t("compare.scope.done")}
            </Button>
          </div>
        </Modal>
      )}
    </div>
  );
}
