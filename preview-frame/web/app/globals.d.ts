/** The hub gives it to the joined script. */
declare const PAGE_ORIGIN: string;
